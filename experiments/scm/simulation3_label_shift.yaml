# CIP and CIRMweigh should each beat DIPweigh in at least 95% of these models.
random:
  graph: anticausal
  features: 10
  edge_variance: 0.25
  sources: 6
  invariant: 5
  label_shift: 2
