#!/bin/sh
# fault.sh VEDETTE KV SPEC FAULT NAME: the spec NAME flags FAULT while the server runs.
# shellcheck source=tests/examples/kv/helpers.sh
. "$(dirname "$0")/helpers.sh"

violations() {
  grep -o 'violation of [A-Za-z]* ([a-z]*)' "$scratch/$1" | sort -u
}

start --fault "$1"
printf 'SET k old\nSET k new\nGET k\nINCR n\nINCR n\nGET n\n' | raw >/dev/null
eventually grep -q "violation of $2" "$scratch/live"
finish 1
[ "$(violations live)" = "$(violations offline)" ] || fail 'live and offline differ'
