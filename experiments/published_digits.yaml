# The digits table of docs/reproduction.md. The file calls USPS source, and MNIST target.
# Where a method stands twice, the first has the settings of its paper.
#
#   dacli batch experiments/published_digits.yaml --data DATA
data: usps_mnist/USPS_vs_MNIST.mat
tasks: all-pairs
normalize: l2
classifiers: {knn: {k: 1}}
methods:
  - none
  - gfk
  - tca
  - jda: {dim: 100, reg: 0.1}
  - jda
  - coral
  - meda: {landmarks: 3800}
  - meda
  - sa
  - ot-linear
