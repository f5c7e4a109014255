"""Starts the servers that the engine tests and the benchmark talk to."""
