"""The same jobs as one would do them without dacli."""
