#!/usr/bin/env bash
# run.sh BUILD SECONDS TARGET...: fuzzes each target in turn, for that much CPU time.
set -euo pipefail

build=$1
seconds=$2
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# fuzz TARGET: goes on from the corpus of earlier runs, and ends with a line of figures.
fuzz() {
  local target=$1 status=0
  local folder=$build/fuzz/$target
  local log=$folder/log inputs=("$folder/corpus" "$here/seeds/$target")
  mkdir -p "$folder/corpus" "$folder/findings"
  [[ ! -d $here/findings/$target ]] || inputs+=("$here/findings/$target")
  local longest=1024
  [[ $target != numbers ]] || longest=256
  [[ $target != snapshots ]] || longest=16384

  echo "fuzz: $target, for $seconds s of CPU time; its log is $log" >&2
  # libFuzzer's own limit is of the clock, which says little on a busy machine. It stops in good
  # order at SIGUSR1.
  nice "$build/validation/assurance/fuzz/fuzz_$target" -max_len="$longest" -timeout=60 -malloc_limit_mb=64 \
    -print_final_stats=1 -print_funcs=0 -artifact_prefix="$folder/findings/" "${inputs[@]}" >"$log" 2>&1 &
  local fuzzer=$! used
  # shellcheck disable=SC2064
  trap "kill $fuzzer 2>/dev/null" EXIT
  while used=$(ps -o cputimes= -p "$fuzzer") && ((used < seconds)); do sleep 1; done
  kill -USR1 "$fuzzer" 2>/dev/null || true
  wait "$fuzzer" || status=$?
  trap - EXIT

  if ((status != 0)); then
    grep -v '^#[0-9]' "$log" | tail -n 60 >&2
    echo "$target: FAILED; the input is in $folder/findings"
    return 1
  fi
  awk -v target="$target" '
    /inline 8-bit counters/ { gsub(/[()]/, ""); all = $5 }
    / cov: / { for (i = 1; i < NF; ++i) if ($i == "cov:") edges = $(i + 1) }
    /number_of_executed_units/ { runs = $2 }
    END { printf "%s: %d runs, %d of %d edges, no finding\n", target, runs, edges, all }' "$log"
}

failed=0
for target in "${@:3}"; do fuzz "$target" || failed=1; done
exit "$failed"
