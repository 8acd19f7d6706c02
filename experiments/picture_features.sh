#!/usr/bin/env bash
# Pixels, LBP, HOG and two networks side by side, without adaptation and with optimal transport.
#
#   experiments/picture_features.sh PACS [SOURCE TARGET]      default: sketch to art_painting
set -euo pipefail
pictures=${1:?name the folder of pictures}
export DACLI_WORKDIR=${DACLI_WORKDIR:-dacli-work}
dacli preprocess "$pictures" --source "${2:-sketch}" --target "${3:-art_painting}" >&2

accuracies='
import json, sys
print(*("%.1f |" % run["accuracy"] for run in json.load(sys.stdin)["runs"]))'

echo "| features | source only | ot |"
echo "|---|---:|---:|"
for features in pixels lbp hog timm/resnet18.a1_in1k facebook/dinov2-small; do
  case $features in
    pixels) ;;
    lbp) dacli lbp >&2 ;;
    *) dacli embed --model "$features" >&2 ;;
  esac
  dacli fit --features "$features" >/dev/null
  dacli adapt --method ot >/dev/null
  echo "| $features | $(dacli evaluate source-only ot --format json | python3 -c "$accuracies")"
done
