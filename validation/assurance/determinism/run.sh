#!/usr/bin/env bash
# run.sh JUDGE FOLDER [TARGET...]: what `./run determinism` does once the judge is built.
set -euo pipefail

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
# shellcheck source=validation/assurance/determinism/targets.sh
source "$here/targets.sh"

judge=$1
choose_targets "${@:3}"
mkdir -p "$2"
work=$(readlink -f "$2")
expected=$work/expected.txt
exec 9>"$work/.lock"
flock 9
trap 'jobs -p | xargs -r kill 2>/dev/null || true' EXIT

# Meson finds ccache by itself only where no machine file names the compiler.
[[ ! -d /usr/lib/ccache ]] || PATH=/usr/lib/ccache:$PATH
# Where emscripten's modules are, which a Node that is not Debian's does not know.
export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs

# build FILE FOLDER: Meson reads a machine file's options only once, so a changed one starts anew.
build() {
  local kind=native
  ! grep -q '^\[host_machine\]' "$1" || kind=cross
  if [[ ! -f $2/build.ninja ]] || ! cmp -s "$1" "$2/target.ini"; then
    rm -rf "$2"
    meson setup "--$kind-file" "$1" "$2" "$here/../../.." -Dharness=false && cp "$1" "$2/target.ini" || return
  fi
  meson compile -C "$2" -j "$(nproc)" validation/assurance/determinism/player
}

# failed NAME WHY
failed() {
  printf '  FAILED  %-16s %s; see %s\n' "$1" "$2" "$work/$1.log"
  { grep -m 5 -iE 'error:' "$work/$1.log" || tail -n 5 "$work/$1.log"; } | sed 's/^/    /'
}

"$judge" expect "$expected"

# Each target plays while the next is built.
declare -A playing
for file in "${targets[@]}"; do
  name=$(target_name "$file")
  [[ ! -t 2 ]] || echo "building $name" >&2
  rm -f "$work/$name.txt"
  build "$file" "$work/$name" >"$work/$name.log" 2>&1 || continue
  player=$work/$name/validation/assurance/determinism/player
  [[ ! -f $player.js ]] || player+=.js
  read -ra runner <<<"$(target_runner "$file")"
  timeout 1800 "${runner[@]}" "$player" <"$expected" >"$work/$name.txt" 2>"$work/$name.log" 9>&- &
  playing[$name]=$!
done

same=0
for file in "${targets[@]}"; do
  name=$(target_name "$file")
  if [[ -z ${playing[$name]:-} ]]; then
    failed "$name" "it could not be built"
  elif wait "${playing[$name]}"; then
    status=0
    "$judge" compare "$expected" "$name" "$work/$name.txt" 2>>"$work/$name.log" || status=$?
    ((status != 0)) || same=$((same + 1))
    ((status < 2)) || failed "$name" "its record cannot be read"
  else
    failed "$name" "it ended with status $?"
  fi
done

verdict=PASS
((same == ${#targets[@]})) || verdict=FAIL
echo "$verdict: $same of ${#targets[@]} targets give the bits of this machine's own build"
[[ $verdict == PASS ]]
