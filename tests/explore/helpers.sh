# shellcheck shell=sh
# Sourced by the tests of `vedette test`, whose first arguments are the command and a program.
set -eu

here=$(realpath "$(dirname "$0")") vedette=$(realpath "$1") program=$(realpath "$2")
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OUTCOMES="$scratch/outcomes"
: >output

fail() {
  echo "FAILED: $*" >&2
  cat output >&2
  exit 1
}

# exits STATUS ARGUMENT...: the command has that exit status.
exits() {
  expected=$1 status=0
  shift
  "$vedette" "$@" >output 2>&1 || status=$?
  [ $status -eq "$expected" ] || fail "vedette $* gave $status, and not $expected"
}

# search STATUS OPTIONS [ARGUMENT...]: tests the program, and saves a finding as finding.vdt.
search() {
  expected=$1 options=$2
  shift 2
  rm -f finding.vdt
  : >outcomes
  # shellcheck disable=SC2086 # several words
  exits "$expected" test -o finding.vdt $options -- "$program" "$@"
}

says() {
  grep -qF -- "$1" output || fail "it does not say: $1"
}

omits() {
  ! grep -qF -- "$1" output || fail "it says: $1"
}

spec() {
  echo "--spec $here/$1"
}
