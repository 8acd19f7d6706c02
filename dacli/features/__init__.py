"""Domains to features."""
