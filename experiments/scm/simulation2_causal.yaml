# OLSSrc should beat DIP in at least 90% of these models.
random:
  graph: causal
  features: 10
  edge_variance: 0.25
  sources: 1
