"""A language server for the config, docs, tests, CI logs and commits around code."""
