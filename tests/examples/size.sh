#!/bin/sh
# size.sh VEDETTE EXAMPLE SPEC: the example's trace takes at most 8 bytes an event.
# shellcheck source=tests/examples/helpers.sh
. "$(dirname "$0")/helpers.sh"

check_run 0 1 --size 100
bytes=$(wc -c <"$scratch/run.vdt")
events=$(sed -n 's/^pass: \([0-9]*\) events.*/\1/p' "$scratch/offline")
echo "$bytes bytes, $events events"
[ "$bytes" -le $((8 * events)) ] || fail "that is more than 8 bytes an event"
