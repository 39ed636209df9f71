# shellcheck shell=bash
# Runs the stages of a long check, and times them. Sourced by .ci/run and release_check.sh.

stages_passed=0
stages_failed=0
stage_times=()

# stage COMMAND...: a stage that fails is counted, and the next ones still run.
stage() {
  local start=$SECONDS result=passed
  echo "== $*"
  if "$@"; then
    stages_passed=$((stages_passed + 1))
  else
    result=FAILED
    stages_failed=$((stages_failed + 1))
  fi
  stage_times+=("$(printf '%5d s  %s  %s' $((SECONDS - start)) "$result" "$*")")
  echo "== ${stage_times[-1]}"
}

list_stages() {
  echo "== $SECONDS s in all"
  printf '%s\n' "${stage_times[@]}"
}
