source: sketch
target: painting
labels:
  top: -1
  side: 1
