#!/bin/sh
# replay.sh VEDETTE KV SPEC: a run on several workers, amid trouble, replays whole and for one shard,
# and touches no socket.
# shellcheck source=tests/examples/kv/helpers.sh
. "$(dirname "$0")/helpers.sh"

load() {
  benchmark -t set,get,incr -r 1000 -n 10000 -P 16
  benchmark -t ping,set,get -r 1000 -n 1000
}

export VEDETTE_THREADS=4
start --allow-crash
amid_trouble load
finish 0
events=$(sed -n 's/^pass: \([0-9]*\) events.*/\1/p' "$scratch/offline")

# replay OPTION...: it matches every event.
replay() {
  "$vedette" replay "$@" "$trace" -- "$kv" --port 0 --allow-crash >"$scratch/output" 2>"$scratch/live" ||
    fail "replay $* gave $?"
  grep -q "no divergence in the trace's $events events" "$scratch/live" || fail "replay $*"
}

replay --spec "$spec"
grep -qx "listening on 127.0.0.1:$port" "$scratch/output" || fail 'it was told another port'
replay --only /kv/shard1

# LeakSanitizer does not work under ptrace.
ASAN_OPTIONS=detect_leaks=0 strace -f -qq -e trace=%network -e signal=none -o "$scratch/calls" \
  env VEDETTE_REPLAY="$trace" "$kv" --port 0 --allow-crash >/dev/null || fail 'under strace'
[ ! -s "$scratch/calls" ] || fail "it used the network: $(head -n 3 "$scratch/calls")"
