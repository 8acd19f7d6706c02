# The causal model of Kanger (2023), in which invariance only costs accuracy.
features: [x1, x2]
parents:
  x2: {x1: 1}
  y: {x1: 1, x2: 1}
sources:
  - {}
  - shift: {x1: 1}
target:
  shift: {x1: 2, x2: 1}
