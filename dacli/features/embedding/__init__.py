"""Features of colour pictures: HOG, or a pretrained network."""
