"""Choosing settings and diagnosing a shift, without target labels."""
