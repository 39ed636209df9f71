#!/usr/bin/env bash
# sanitize.sh BUILD address|thread whole|quick: runs the tests of a build that has that sanitizer.
# Any finding fails.
set -euo pipefail

build=$1
cd "$(dirname "${BASH_SOURCE[0]}")/.."

export ASAN_OPTIONS=detect_stack_use_after_return=1
export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
export TSAN_OPTIONS=halt_on_error=1

tests() { meson test -C "$build" --no-rebuild --print-errorlogs --timeout-multiplier 10 "$@"; }
hooke() { "$build/validation/cli/hooke" "$@" --out "$build/$1" | tail -n 1; }

if [[ $2 == address ]]; then
  tests lib snapshots paths formats 'fuzz seeds and findings'
  [[ $3 == whole ]] || exit 0
  tests geometry contact reports validation resume sturdiness properties
  hooke validate
else
  tests paths --test-args='--gtest_filter=*Threads*'
  [[ $3 == whole ]] || exit 0
  hooke validate --jobs 4 --filter 'oscillation/zeta-*' --filter 'deformable/*' --filter 'rows/hinge-*'
  rm -rf "$build/sweep"
  hooke sweep examples/spring.toml --vary solver.substeps=1..8 --jobs 4
fi
