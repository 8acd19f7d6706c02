"""The work of `dacli scm`, which needs no work directory."""
