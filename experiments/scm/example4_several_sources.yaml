# The label is shifted, and three sources show that x1 never is: the case for CIP and CIRM.
b: [1, 1, 1]
variance: {X: 0.1, y: 0.2}
sources:
  - {}
  - shift: {x2: 1}
  - shift: {x3: 1}
target:
  shift: {x2: 3, x3: 2, y: 1}
