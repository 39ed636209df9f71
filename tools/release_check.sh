#!/usr/bin/env bash
# release_check.sh BUILD [--list]: the checks that are too slow for .ci/run. The last line counts
# the stages.
set -euo pipefail

build=$(realpath -m "$1")
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=tools/stages.sh
source tools/stages.sh

export HOOKE_BUILD_DIR=$build

# each_stage COMMAND: gives it the words of each stage.
each_stage() {
  "$1" ./run faults --first --out "$build/faults.tsv"
  "$1" ./run faults --engine --out "$build/engine-faults.tsv"
  "$1" ./run determinism
  "$1" ./run sanitize address
  "$1" ./run sanitize thread
  "$1" ./run coverage
  # A unity build hides a missing #include.
  "$1" ./run dev build
  "$1" ./run fuzz 60
  "$1" tools/wheel_check.sh "$build"
  # Where there is conda, every other build has MuJoCo 3.
  "$1" env HOOKE_MUJOCO=2 ./run dev test engines bench-correctness
}

case ${*:2} in
  --list) each_stage echo ;;
  '')
    each_stage stage
    list_stages
    echo "$stages_passed passed, $stages_failed failed"
    ((stages_failed == 0))
    ;;
  *)
    echo "usage: ./run release-check [--list]" >&2
    exit 2
    ;;
esac
