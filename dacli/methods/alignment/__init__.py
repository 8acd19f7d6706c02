"""Methods that make the features of the two domains alike."""
