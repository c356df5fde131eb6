#!/bin/sh
# size.sh VEDETTE KV SPEC: under load, the server's trace takes at most 8 bytes an event.
# shellcheck source=tests/examples/kv/helpers.sh
. "$(dirname "$0")/helpers.sh"

start --shards 4
benchmark -t set,get -n 5000 -r 1000 -c 10
finish 0
bytes=$(wc -c <"$trace")
events=$(sed -n 's/^pass: \([0-9]*\) events.*/\1/p' "$scratch/offline")
echo "$bytes bytes, $events events"
[ "$bytes" -le $((8 * events)) ] || fail "that is more than 8 bytes an event"
