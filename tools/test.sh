#!/usr/bin/env bash
# test.sh BUILD [MESON TEST ARGUMENTS]: runs the tests, and ends with a count of them.
set -euo pipefail

build=$1
log=$build/meson-logs/testlog.junit.xml
rm -f "$log"
status=0
meson test -C "$build" --print-errorlogs "${@:2}" || status=1

count() { { grep -so "$1" "$log" || true; } | wc -l; }
total=$(count '<testcase ')
skipped=$(count '<skipped')
# A test with several failed assertions counts once, and a program that crashed at least once.
failed=$({ tr -d '\n' <"$log" || true; } | sed 's/<testcase /\n/g' | grep -cE '<(failure|error)' || true)
passed=$((total - skipped - failed))
if ((status != 0 && failed == 0)); then failed=1; fi

summary="$passed passed, $failed failed"
if ((skipped > 0)); then summary+=", $skipped skipped"; fi
echo "$summary"
((failed == 0 && passed > 0))
