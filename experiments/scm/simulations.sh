#!/usr/bin/env bash
# The three simulations: how often each estimator beats each other in 200 random models.
#
#   experiments/scm/simulations.sh [OPTIONS OF dacli scm risk]
set -euo pipefail

for model in "$(dirname "$0")"/simulation*.yaml; do
  basename "$model" >&2
  dacli scm risk "$model" --draws 200 --samples 2000 \
    --estimator={OLSSrc,DIP,DIPweigh,CIP,CIRMweigh} "$@"
done
