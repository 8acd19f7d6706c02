# The label causes the features and only they are shifted: the case for DIP.
b: [1, 1, 0]
variance: {X: 0.1, y: 0.2}
source: {shift: {X: 1}}
target: {shift: {X: -1}}
