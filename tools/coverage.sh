#!/usr/bin/env bash
# coverage.sh BUILD: the share of lib/'s and reference/'s lines that the suite runs, alone and with
# their unit tests. BUILD must have been built with -Dcoverage=true. Exits 1 if the second is under 95%.
set -euo pipefail

build=$1
required=95
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# measure NAME: gathers the counts so far into NAME.json.
measure() {
  gcovr --root . --object-directory "$build" -j "$(nproc)" \
    --filter lib/ --filter reference/ --exclude '.*/tests/' \
    --gcov-ignore-parse-errors --json "$build/$1.json" "$build/lib" "$build/reference" >&2
}

# percent NAME FOLDER. The table goes to a real file, since gcovr run by root deletes /dev/null.
percent() {
  gcovr --root . --add-tracefile "$build/$1.json" --filter "$2/" --print-summary \
    --output "$build/table.txt" | sed -n 's/^lines: //p'
}

find "$build" -name '*.gcda' -delete
# One job, because threads would race on the counters.
"$build/validation/cli/hooke" validate --jobs 1 --out "$build/report" | tail -n 1 >&2
measure suite
meson test -C "$build" --no-rebuild --quiet --timeout-multiplier 10 lib snapshots reference >&2
# The tests of the reference's statics are written as scenes, and so live with the harness's.
meson test -C "$build" --no-rebuild --quiet --timeout-multiplier 10 validation \
  --test-args='--gtest_filter=Statics.*:Modes.*' >&2
measure all

status=0
printf '%-12s %-30s %s\n' lines 'suite alone' 'with the unit tests'
for folder in lib reference; do
  all=$(percent all $folder)
  printf '%-12s %-30s %s\n' "$folder/" "$(percent suite $folder)" "$all"
  if ((${all%%.*} < required)); then
    echo "coverage: $folder/ is under $required%" >&2
    status=1
  fi
done

mkdir -p "$build/html"
gcovr --root . --add-tracefile "$build/all.json" --html-details "$build/html/index.html"
echo "coverage: line by line in $build/html/index.html" >&2
exit "$status"
