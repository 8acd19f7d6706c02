#!/usr/bin/env bash
# 1-NN on the twelve Office-Caltech SURF pairs, as CSV. See data/office_caltech.md for the files.
#
#   experiments/office_caltech.sh FOLDER
set -euo pipefail
export DACLI_WORKDIR=${DACLI_WORKDIR:-dacli-work}
folder=${1:?give the folder that holds the four SURF .mat files}

dacli preprocess "C=$folder/Caltech10_SURF_L10.mat" "A=$folder/amazon_SURF_L10.mat" \
  "W=$folder/webcam_SURF_L10.mat" "D=$folder/dslr_SURF_L10.mat" --source C --target A >&2

runs=()
for source in C A W D; do
  for target in C A W D; do
    [[ $source == "$target" ]] && continue
    runs+=("$source-$target")
    dacli adapt --method none --name "$source-$target" --source "$source" --target "$target" \
      --classifier knn -c k=1 --normalize l1,domain-zscore >/dev/null
  done
done
dacli evaluate "${runs[@]}" --format csv | cut -d, -f1,10 | uniq
