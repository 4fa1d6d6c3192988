"""The classifier whose reasonable points each have their own costs."""
