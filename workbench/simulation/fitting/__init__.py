"""Which observer made some choices, and which trials would tell."""
