# shellcheck shell=sh
# Sourced by the tests of `vedette verify`, whose arguments are the command and specs/rebeca.
set -eu

# shellcheck disable=SC2034 # for the scripts that source this
here=$(realpath "$(dirname "$0")") vedette=$(realpath "$1") studies=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  cat output >&2
  exit 1
}

# verify STATUS ARGUMENT...: the command has that exit status.
verify() {
  expected=$1 status=0
  shift
  rm -f ./*-finding.vdt
  "$vedette" verify "$@" >output 2>&1 </dev/null || status=$?
  [ $status -eq "$expected" ] || fail "verify $* gave $status, and not $expected"
}

# says TEXT...: the last output has each.
says() {
  for text; do
    grep -qF -- "$text" output || fail "it did not say: $text"
  done
}

# fails_only NAME...: these are the claims that the last output gives as failed.
fails_only() {
  [ "$(sed -n 's/  *FAILS$//p' output | xargs)" = "$*" ] || fail "expected only these to fail: $*"
}

# model BODY [MEMBERS]: writes m.rebeca, whose one rebec serves BODY once. BODY is line 2.
model() {
  printf '%s\n' "reactiveclass A(2) { statevars { int n; } ${2-} msgsrv initial() {" "$1" \
    '} } main { A a():(); }' >m.rebeca
}
