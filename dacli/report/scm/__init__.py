"""What `dacli scm` prints, writes and draws."""
