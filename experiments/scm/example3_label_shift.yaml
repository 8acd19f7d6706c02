# The label is shifted too, and DIP does harm by matching what should differ.
b: [1, -1]
variance: {X: 0.1, y: 0.2}
source: {shift: [1, 1, 1]}
target: {shift: [-1, -1, -1]}
