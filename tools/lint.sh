#!/usr/bin/env bash
# lint.sh BUILD [FILE...]: the linters, on the given files or on every file that git knows of.
set -euo pipefail

build=$1
cd "$(dirname "${BASH_SOURCE[0]}")/.."
if (($# > 1)); then
  files=("${@:2}")
else
  mapfile -t files < <(git ls-files --cached --others --exclude-standard)
fi
matching() { printf '%s\n' "${files[@]}" | { grep -E "$1" || true; }; }

status=0
matching '\.(c|h|cpp|hpp)$' | xargs -r clang-format --dry-run --Werror || status=1
matching '(^|/)run$|\.sh$' | xargs -r shellcheck --external-sources || status=1
# One at a time, because these are scripts, and two may share a name.
mypy=(mypy --strict --no-error-summary --cache-dir "$build/mypy")
package='^(examples/)?python/'
matching '\.py$' | { grep -vE "$package" || true; } | xargs -r -n 1 "${mypy[@]}" || status=1
[[ -z $(matching "$package.*\.pyi?$") ]] ||
  MYPYPATH=python:tools/manual "${mypy[@]}" python/hooke python/tests examples/python || status=1
for project in examples/rapier validation/solvers/engines/npm; do
  [[ -z $(matching "^$project/") ]] || "$project/node_modules/.bin/tsc" --checkJs --project "$project" || status=1
done
[[ -z $(matching '^reports/page/.*\.js') ]] ||
  validation/solvers/engines/npm/node_modules/.bin/tsc --checkJs --project reports/page || status=1
mapfile -t sources < <(matching '\.(c|cpp)$')
python3 -B tools/tidy.py "$build" "${sources[@]}" || status=1
exit "$status"
