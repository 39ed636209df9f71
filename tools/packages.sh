# shellcheck shell=bash disable=SC2034,SC2154
# The Debian packages that each task of ./run needs, and how they are installed. Sourced by ./run.

build_packages=(
  g++ meson ninja-build python3 pkg-config libtbb-dev
  libboost-dev libmpfr-dev libgmp-dev libeigen3-dev libsuitesparse-dev
  libcli11-dev libfmt-dev libtomlplusplus-dev nlohmann-json3-dev libpugixml-dev liburdfdom-dev zlib1g-dev
  libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev
  python3-dev pybind11-dev
)

# Engines to compare with. Hooke builds without any that cannot be had.
engine_packages=(
  libbullet-dev libode-dev libmujoco-dev libbox2d-dev
)

# What the tests need beyond the build.
test_packages=(
  chromium chromium-sandbox
  cmake git
  locales
  python3-jsonschema python3-markdown-it python3-meshio meshio-tools tetgen calculix-ccx
  python3-numpy python3-pandas python3-pytest
)

wheel_packages=(
  python3-mesonpy python3-pip python3-venv
)

fuzz_packages=(
  clang libclang-rt-dev procps
)

lint_packages=(
  git clang-format clang-tidy shellcheck mypy python3-markdown-it python3-typeshed
  python3-numpy python3-pytest
)

# For the engines from npm. A Node.js from elsewhere serves as well, and Debian's npm would clash with it.
if ! command -v node >/dev/null; then
  test_packages+=(nodejs npm)
  lint_packages+=(nodejs npm)
elif ! command -v npm >/dev/null; then
  test_packages+=(npm)
  lint_packages+=(npm)
fi

# Prints those of the packages that are not installed, one a line.
not_installed() {
  local installed package
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
  done
}

install_packages() {
  [[ -z ${HOOKE_NO_INSTALL:-} ]] || return 0
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    say "this system's packages are not Debian's. Install its equivalents of:"
    say "  $*"
    say "and run again with HOOKE_NO_INSTALL=1"
    exit 2
  fi

  local missing
  mapfile -t missing < <(not_installed "$@")
  ((${#missing[@]} > 0)) || return 0

  local as_root=()
  if ((EUID != 0)); then
    as_root=(sudo)
    # With no terminal, sudo could not ask for a password.
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || { [[ -t 0 ]] && sudo -v; }; }; then
      say "these packages are needed, and sudo is not available. As root, run:"
      say "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
      exit 2
    fi
  fi

  say "installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  quietly "${apt[@]}" update || say "the package lists could not all be updated; trying those that are here"
  quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null || {
    say "could not install: ${missing[*]}"
    exit 2
  }
}

# install_engines BUILD: tries once for each build folder, and goes on without those that fail.
install_engines() {
  local tried=$1/engines-tried missing package
  [[ -z ${HOOKE_NO_INSTALL:-} && ! -e $tried ]] || return 0
  mapfile -t missing < <(not_installed "${engine_packages[@]}")
  ((${#missing[@]} > 0)) || return 0
  if ! (install_packages "${missing[@]}"); then
    # One package that this system lacks must not keep out the others.
    if ((EUID == 0)) || sudo -n true 2>/dev/null; then
      for package in "${missing[@]}"; do (install_packages "$package") || true; done
    fi
    say "going on without: $(not_installed "${missing[@]}" | xargs)"
  fi
  { mkdir -p "$1" && touch "$tried"; } 2>/dev/null || return 0
  [[ ! -f $1/build.ninja ]] || quietly meson setup --reconfigure "$1" "$root"
}

# install_node_packages FOLDER: what its JavaScript needs, for its tests and its type check.
install_node_packages() {
  [[ -z ${HOOKE_NO_INSTALL:-} ]] || return 0
  local project=$root/$1
  [[ $project/package.json -nt $project/node_modules/.package-lock.json ]] || return 0
  say "installing the npm packages of $1"
  quietly npm install --prefix "$project" --no-audit --no-fund --ignore-scripts --no-package-lock ||
    say "they could not be installed, so its tests will be skipped and its type check will fail"
}
