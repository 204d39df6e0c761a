"""Trial files, ours and those of other experiment software, as one table."""
