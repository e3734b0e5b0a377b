"""Contracts: what is known about a stream, from the catalogue, the config or inference."""

#: The keys of `[tool.iterlint]` that the catalogue reads.
CONFIG_KEYS = ("streams", "enable-streams", "handlers", "aliases")
#: Beside those, this holds the same keys for each followed package that ships some.
SHIPPED = "shipped"
