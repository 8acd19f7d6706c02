# How near the settings that are chosen without target labels come to the oracle's.
# It runs on any folder with one file for each domain:
#
#   dacli batch experiments/settings.yaml --data DATA/gas_drift
data: .
tasks: all-pairs
methods:
  - ot: {reg: [0.01, 0.05, 0.2, 1]}
  - ot-map: {reg: [0.02, 0.1, 1]}
  - coral: {reg: [0.01, 0.1, 1, 10]}
  - sa: {dim: [3, 10, 30, 100]}
  - jda: {dim: [3, 10, 30]}
  - kmm: {width: [0.3, 1, 3]}
