"""The default method, which decides from the data how to adapt."""
