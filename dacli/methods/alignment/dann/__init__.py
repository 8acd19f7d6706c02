"""The parts of the domain-adversarial neural network that `adversarial` trains."""
