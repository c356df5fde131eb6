#!/bin/sh
# Runs the examples of pages of the manual, in turn, against an installed copy outside the checkout.
#   page.sh BUILD_DIR PAGE...
# Pages start with the README's bank, and with the checkout's specs/ and build/examples/.
set -eu
# shellcheck source=blocks.sh
. "$(dirname "$0")/blocks.sh"
checkout=$(realpath "$(dirname "$0")/../..")
build=$(realpath "$1")
shift
pages=$(realpath "$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

meson install -C "$build" --no-rebuild --quiet --destdir "$scratch/root"
module=$(find "$scratch/root" -name vedette.pc)
PKG_CONFIG_PATH=$(dirname "$module")
sed -i "s|^prefix=|&$scratch/root|" "$PKG_CONFIG_PATH"/*.pc
PATH=$(dirname "$(find "$scratch/root" -type f -name vedette)"):$PATH
export PKG_CONFIG_PATH
unset LD_LIBRARY_PATH
mkdir -p "$scratch/work/build"
ln -s "$checkout/specs" "$scratch/work"
ln -s "$build/examples" "$scratch/work/build"
cd "$scratch/work"

IFS='
'
for page in "$checkout/README.md" $pages; do run_page "$page"; done
