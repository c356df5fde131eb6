# shellcheck shell=sh
# Sourced by the tests of `vedette draw`, whose arguments are the command and the source tree.
set -eu
vedette=$(realpath "$1")
root=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
server=$root/specs/server/server.vd

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# refuses TEXT COMMAND...: it exits with 2, and says TEXT.
refuses() {
  text=$1 status=0
  shift
  "$@" >said 2>&1 || status=$?
  [ $status = 2 ] || fail "$* gave status $status"
  grep -qF -- "$text" said || fail "$* said: $(cat said)"
}

draw() {
  "$vedette" draw "$@"
}

draw "$server" >server.dot
