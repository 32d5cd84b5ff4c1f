#!/usr/bin/env bash
# usage: keeps_rules.sh BUILD_DIR DEVICE SCRATCH_DIR
# Has check-rules read every workload, and the kernels in rules/ that provoke one rule each.
set -euo pipefail
inputs=$(dirname "$0") build=$1 device=$2 scratch=$3
benchmarks=$inputs/../../../utils/benchmarks
rm -rf "$scratch" && mkdir -p "$scratch"
for source in "$benchmarks"/*/kernels/*.cl "$inputs"/rules/*.cl; do
  [[ $device == pvc ]] && grep -q image2d_t "$source" && continue
  version=CL1.2
  [[ $source == */rules/* ]] && version=CL3.0
  gen-clang -target "spir64-intel-$device" -cl-std=$version -O2 -c "$source" \
    -o "$scratch/$(basename "$source" .cl).zebin"
done
"$benchmarks/check-rules" --intel "$build/intel" --device "$device" "$scratch"/*.zebin
