"""Suppression, the baseline and the output formats."""
