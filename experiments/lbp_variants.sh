#!/usr/bin/env bash
# The thesis's experiment: both LBP variants, without adaptation and with optimal transport.
#
#   experiments/lbp_variants.sh                     on the rendered donuts
#   experiments/lbp_variants.sh PATH [FLAG...]      on your pictures; arguments go to preprocess
set -euo pipefail
export DACLI_WORKDIR=${DACLI_WORKDIR:-dacli-work}

if (($# == 0)); then
  dacli data donuts "$DACLI_WORKDIR/donuts" >/dev/null
  set -- "$DACLI_WORKDIR/donuts"
fi
dacli preprocess "$@"

experiment() {
  local name=$1
  shift
  echo
  dacli lbp "$@" --plot "$DACLI_WORKDIR/patterns-$name.png"
  dacli fit >/dev/null
  dacli adapt --method ot --name "$name-ot" >/dev/null
  dacli evaluate source-only "$name-ot"
}

experiment absolute --variant absolute
experiment binary --variant binary
experiment binary-auto --variant binary --threshold auto
