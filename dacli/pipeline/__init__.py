"""The stages: load artifacts, call the layers below, store artifacts."""
