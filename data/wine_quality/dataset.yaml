source: winequality-white
target: winequality-red
labels:
  3: poor
  4: poor
  5: poor
  6: good
  7: good
  8: good
  9: good
