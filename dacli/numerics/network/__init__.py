"""Small neural networks in NumPy. The first axis of every array counts independent networks."""
