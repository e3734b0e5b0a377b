"""Contracts: what is known about a stream, from the catalogue, the config or inference."""
