"""One module for each command, with `EXAMPLES` for its help, `configure(parser)` and `run(arguments) -> int`."""
