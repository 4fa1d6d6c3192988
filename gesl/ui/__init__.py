"""What the pages share: the state of a visit, its jobs and its controls."""
