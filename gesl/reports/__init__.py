"""Results as files that stand alone: HTML reports and Python scripts."""
