"""What an edit did to values, and where the old ones still stand. Nothing here needs a grammar."""
