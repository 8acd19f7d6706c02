# Every method with its defaults on the twelve Office-Caltech pairs. See data/office_caltech.md.
#
#   dacli batch experiments/office_caltech.yaml --data DATA
data:
  C: office_caltech_surf/Caltech10_SURF_L10.mat
  A: office_caltech_surf/amazon_SURF_L10.mat
  W: office_caltech_surf/webcam_SURF_L10.mat
  D: office_caltech_surf/dslr_SURF_L10.mat
tasks: all-pairs
normalize: l1,domain-zscore
methods: all
