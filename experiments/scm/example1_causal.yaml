# The features cause the label and all are shifted. Least squares is already right; DIP does harm.
omega: [1, 1, 0]
variance: {X: 0.1, y: 0.2}
source: {shift: [1, 1, 1, 0]}
target: {shift: [-1, -1, -1, 0]}
