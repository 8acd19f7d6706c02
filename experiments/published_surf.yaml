# The Office-Caltech table of docs/reproduction.md, with the papers' normalisation and classifier.
# Where a method stands twice, the first has the settings of its paper.
#
#   dacli batch experiments/published_surf.yaml --data DATA
data:
  C: office_caltech_surf/Caltech10_SURF_L10.mat
  A: office_caltech_surf/amazon_SURF_L10.mat
  W: office_caltech_surf/webcam_SURF_L10.mat
  D: office_caltech_surf/dslr_SURF_L10.mat
tasks: all-pairs
normalize: l1,domain-zscore
classifiers: {knn: {k: 1}}
methods:
  - none
  - gfk
  - tca: {kernel: linear}
  - tca
  - jda: {dim: 100, kernel: linear}
  - jda
  - coral
  - meda
  - sa
  - ot-linear
