#!/usr/bin/env bash
# try.sh BUILD CATALOGUE SECONDS FIRST NAME: plants one fault in a scratch copy of the sources and
# runs the suite, up to the first catch if FIRST is true. It prints a row of the table, and leaves
# the verdict and the failed checks in BUILD/faults/work/NAME. Called by run.sh, which has prepared
# that folder's parent.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=validation/assurance/faults/catalogue.sh
source "$here/catalogue.sh"
# shellcheck source=validation/assurance/faults/verdict.sh
source "$here/verdict.sh"

read_catalogue "$2"
seconds=$3 first=$4 name=$5
cd "$1" # the build's own commands are reused, and their paths start here
root=$(realpath --relative-to=. "$here/..")
judge=faults/fault_judge
work=faults/work
scratch=$work/$name/scratch
faster_paths=^lib/src/paths/libhooke_ # their objects; the portable path's is with the rest of lib/
path=automatic

# The objects of the judge that read a changed file. The suite never runs the reference in float.
touched_objects() {
  local file
  files_of "$name" | while read -r file; do
    awk -F '\t' -v file="$root/$file" '$2 == file && $1 !~ /in_float/ { print $1 }' "$work/sources"
  done | sort -u
}

# compile OBJECT OUTPUT. Results are the same at any optimisation, and -O1 compiles sooner.
compile() {
  local command
  command=$(ninja -t commands -s "$1")
  command=${command//"$root/lib"/"$scratch/lib"}
  command=${command//"$root/reference"/"$scratch/reference"}
  command=${command/ -O[23] / -O1 }
  sh -c "${command%% -MD *} -w -o $2 -c ${command##* -c }"
}

# The new objects come before the libraries, so the linker leaves the old ones in there. The
# faster paths keep their old objects, so a fault that would reach them is run on the portable path,
# which calls no other.
build_judge() {
  local objects object command new=""
  objects=$(touched_objects)
  if grep -q "$faster_paths" <<<"$objects"; then path=portable; fi
  objects=$(grep -v "$faster_paths" <<<"$objects" || true)
  [[ -n $objects ]] ||
    refuse "${place_of[$name]}: $name changes no file that the suite runs on the $path path"
  [[ $objects != *reference*/exact_* ]] ||
    refuse "${place_of[$name]}: $name would change reference/exact, which it is judged by"
  for object in $objects; do
    compile "$object" "$scratch/${object//\//_}" || refuse "${place_of[$name]}: $name does not compile"
    new+=" $scratch/${object//\//_}"
  done
  command=$(ninja -t commands -s "$judge")
  if command -v ld.lld >/dev/null; then command+=" -fuse-ld=lld"; fi # which is sooner done
  sh -c "${command/" -o $judge"/" -o $scratch/judge$new"}" ||
    refuse "${place_of[$name]}: $name does not link"
}

# The cases with a scene that holds one of the words that the fault needs, and those with no scene.
cases_to_run() {
  awk -F '\t' -v needs="${needs_of[$name]:-}" '
    BEGIN { count = split(needs, wanted, " ") }
    $1 == "words" {
      meets = count == 0 || $3 == ""
      for (i = 1; i <= count; ++i) if (index(" " $3, " " wanted[i] " ")) meets = 1
      if (meets) print $2
    }' "$work/control"
}

# The limit is on processor time, so a busy machine changes no verdict.
run_suite() {
  local cases reuse=all start at_once=4
  mapfile -t cases < <(cases_to_run)
  if $in_both; then reuse=exact; fi
  $first || at_once=${#cases[@]}
  ulimit -S -c 0 -t "$seconds"
  for ((start = 0; start < ${#cases[@]}; start += at_once)); do
    "$scratch/judge" "$work/runs" "$reuse" "$path" 1 "${cases[@]:start:at_once}" || return
    [[ $(failures "$in_both" "$scratch/checks") != *catches$'\t'* ]] || break
  done
}

mkdir -p "$scratch"
trap 'rm -rf "$scratch"' EXIT
cp -R "$root/lib" "$root/reference" "$scratch"
apply_fault "$name" "$root" "$scratch"
build_judge

status=0 in_both=false
if is_in_both "$name"; then in_both=true; fi
(run_suite) >"$scratch/checks" 2>"$work/$name/log" || status=$?
failures "$in_both" "$scratch/checks" >"$work/$name/failures"
verdict "$status" "$work/$name/failures" >"$work/$name/verdict"
table_row "$name" "$(<"$work/$name/verdict")" "$work/$name/failures"
