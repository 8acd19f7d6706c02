"""Rendered donuts: one geometry, shown in several styles."""
