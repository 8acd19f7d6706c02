"""Methods that train on the labels which they gave the target."""
