#!/bin/sh
# faulty.sh VEDETTE EXAMPLE SPEC FAULT NAME KIND: on any number of workers, FAULT is flagged as a
# violation of that KIND in the spec NAME, and the live and offline checks find the same.
# shellcheck source=tests/examples/helpers.sh
. "$(dirname "$0")/helpers.sh"

violations() {
  grep -o 'violation of [A-Za-z]* ([a-z]*)' "$scratch/$1" | sort -u
}

for seed in $(seq "${SEEDS:-16}"); do
  check_run 1 "$seed" --fault "$1"
  violations live | grep -qF "$2 ($3)" || fail "no violation of $2 ($3)"
  [ "$(violations live)" = "$(violations offline)" ] || fail "live and offline differ"
done
