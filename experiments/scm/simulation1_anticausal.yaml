# DIP should beat OLSSrc in at least 85% of these models.
random:
  graph: anticausal
  features: 10
  edge_variance: 0.25
  sources: 1
