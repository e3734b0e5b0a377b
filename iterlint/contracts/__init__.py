"""Contracts: what is known about a stream, from the catalogue, the config or inference."""

#: The keys of `[tool.iterlint]` that the catalogue reads.
CONFIG_KEYS = ("streams", "enable-streams", "handlers")
