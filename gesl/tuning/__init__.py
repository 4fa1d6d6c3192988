"""The search for a method's settings."""
