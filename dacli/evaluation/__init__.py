"""Scoring with target labels."""
