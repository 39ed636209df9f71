# shellcheck shell=bash
# What the judge's output says about a fault. A check whose last field is `reference` is a
# comparison: it holds the library to the reference's schemes, and not to theory.

# failures IN_BOTH CHECKS: each failed check, after `catches` or `discounted`. For a fault in both
# solvers a comparison is discounted, and so is all of a case in which one fails: what is left has
# failed although the two solvers agree.
failures() {
  awk -F '\t' -v OFS='\t' -v in_both="$1" '
    function case_of(id) { split(id, parts, "/"); return parts[1] "/" parts[2] }
    $1 != "fail" { next }
    NR == FNR { if (in_both == "true" && $NF == "reference") disagree[case_of($2)]; next }
    { $1 = case_of($2) in disagree ? "discounted" : "catches"; print }' "$2" "$2"
}

# verdict EXIT_STATUS FAILURES
verdict() {
  if (($1 == 128 + $(kill -l XCPU))); then
    echo "timed out"
  elif (($1 != 0)); then
    echo crashed
  elif grep -q '^catches' "$2"; then
    echo caught
  else
    echo SURVIVED
  fi
}

table_line() { printf '%-42s %-9s %6s  %s\n' "$@"; }

# table_row NAME VERDICT FAILURES: names the first catch, and prefers one that rests on theory.
table_row() {
  local catches example
  catches=$(awk -F '\t' '$1 == "catches" { print $2 }' "$3")
  example=$(awk -F '\t' '$1 == "catches" && $NF == "theory" && $2 !~ /\/completes$/ { print $2; exit }' "$3")
  example=${example:-${catches%%$'\n'*}}
  table_line "$1" "$2" "$(grep -c . <<<"$catches" || true)" "$example"
}
