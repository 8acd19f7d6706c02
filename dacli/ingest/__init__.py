"""Users' files to domains."""
