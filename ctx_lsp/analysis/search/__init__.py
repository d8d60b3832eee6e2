"""Full-text search: the query language, ranking, and its evaluation."""
