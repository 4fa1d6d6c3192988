"""A user's project: data, requests, runs, jobs and the record of test use. Nothing here knows of pages."""
