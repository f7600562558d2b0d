"""Editions, handouts and the command line."""
