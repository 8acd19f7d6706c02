"""Rendered sample sets."""
