#!/usr/bin/env bash
# wheel_check.sh BUILD: installs the Python package of the last commit from a wheel, from a checkout
# and from a git URL, deletes the checkout, and tests what was installed. It compiles Hooke twice.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
say() { echo "wheel_check: $*" >&2; }
quietly() { "$@" >&2; }
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
install_packages "${build_packages[@]}" "${test_packages[@]}" "${wheel_packages[@]}" mypy

mkdir -p "$1"
scratch=$(mktemp -d "$(realpath "$1")/wheel-check.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH
git clone --quiet "$root" checkout

# install_in VENV WHAT. With a build folder just under the sources, a compiler cache knows the files.
install_in() {
  local options
  read -ra options <<<"${HOOKE_SETUP_OPTIONS:-}"
  /usr/bin/python3 -m venv --system-site-packages --without-pip "$1"
  TMPDIR=$scratch "$1/bin/python" -m pip install --quiet --no-index --no-build-isolation --no-cache-dir \
    --config-settings=builddir=build-wheel --config-settings="compile-args=-j$(nproc)" \
    "${options[@]/#/--config-settings=setup-args=}" "$2"
}

HOOKE_BUILD_DIR=$scratch/checkout/build checkout/run wheel dist
if find checkout/build-wheel -type f -executable \( -name '*_tests' -o -name '*bench*' \) | grep .; then
  say "the wheel's build made those, which it does not need"
  exit 1
fi
install_in from-wheel dist/hooke-*.whl
install_in from-checkout ./checkout
install_in from-git "git+file://$scratch/checkout"

mkdir kept
cp -r --parents -t kept checkout/{python/tests,examples,docs,tools/manual}
rm -rf checkout dist

for venv in from-wheel from-checkout from-git; do
  say "$venv"
  "$venv/bin/hooke" validate kept/checkout/examples/spring.toml --method rk4 --strict >/dev/null
  "$venv/bin/python" -B -m pytest -q -p no:cacheprovider kept/checkout/python/tests
done
# This finds the package's types only if the wheel has py.typed and the stubs.
mypy --strict --python-executable from-wheel/bin/python kept/checkout/examples/python
