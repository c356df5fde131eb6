# shellcheck shell=sh
# Sourced by the examples' tests, whose first arguments are the vedette command, an example and its
# spec.
set -eu

vedette=$1 example=$2 spec=$3
shift 3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $*" >&2
  echo "  VEDETTE_THREADS=$threads VEDETTE_SPEC=$spec $example $arguments" >&2
  head -n 60 "$scratch/live" "$scratch/offline" >&2
  exit 1
}

# check_run STATUS SEED [ARGUMENT...]: one run, checked live and then from its trace, with exit
# status STATUS both times. The seed also picks the number of workers and the size.
check_run() {
  expected=$1 threads=$(($2 % 8 + 1)) arguments="--size $(($2 % 7 + 2)) --seed"
  shift
  arguments="$arguments $*"
  live=0 offline=0
  rm -f "$scratch/run.vdt"
  # shellcheck disable=SC2086 # several words
  VEDETTE_THREADS=$threads VEDETTE_SPEC=$spec VEDETTE_TRACE=$scratch/run.vdt \
    "$example" $arguments >"$scratch/live" 2>&1 || live=$?
  "$vedette" check "$spec" "$scratch/run.vdt" >"$scratch/offline" 2>&1 || offline=$?
  [ $live -eq "$expected" ] || fail "exit status $live live"
  [ $offline -eq "$expected" ] || fail "exit status $offline offline"
}
