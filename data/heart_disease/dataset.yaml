source: processed.cleveland
target: processed.hungarian
labels:
  0: healthy
  1: ill
  2: ill
  3: ill
  4: ill
