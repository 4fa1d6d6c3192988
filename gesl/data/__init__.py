"""Files to a `Dataset`, its splits, and tables back to files."""
