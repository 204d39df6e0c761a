"""Tables of text, from files as people and spreadsheets save them. It knows nothing of trials."""
