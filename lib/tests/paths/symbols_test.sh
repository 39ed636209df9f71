#!/usr/bin/env bash
# symbols_test.sh NM LIBRARY...: each library holds one path's kernels, and must define no function
# that the linker could give to another file. That copy might have instructions that the processor lacks.
set -euo pipefail

nm=$1
status=0
for library in "${@:2}"; do
  symbols=$("$nm" --defined-only --extern-only --demangle "$library")
  if ! grep -q ' hooke::detail::k[A-Za-z0-9]*Kernels$' <<<"$symbols"; then
    echo "$library: no table of kernels was found"
    status=1
  fi
  # Text, weak and indirect symbols.
  if grep -E '^[0-9a-f]+ [TWi] ' <<<"$symbols"; then
    echo "$library: the functions above can be shared"
    status=1
  fi
done
(($# > 1)) && exit "$status"
