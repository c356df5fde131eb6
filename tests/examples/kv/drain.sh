#!/bin/sh
# drain.sh VEDETTE KV SPEC: a signal ends the server, once it has answered what it has read.
# shellcheck source=tests/examples/kv/helpers.sh
. "$(dirname "$0")/helpers.sh"

is_refusing() {
  ! nc -z 127.0.0.1 "$port"
}

# Asks, in one write, for far more than the system buffers. Reads the first byte, and then no more
# while $scratch/stalled exists. The last request thus waits in the server, and the connection is open.
stall_client() {
  head -c 200000 /dev/zero | cli -x set large >/dev/null
  { yes 'GET large' | head -n 100 && echo 'ECHO last'; } >"$scratch/requests"
  : >"$scratch/replies"
  touch "$scratch/stalled"
  nc 127.0.0.1 "$port" <"$scratch/requests" | {
    dd bs=1 count=1 2>/dev/null
    while [ -e "$scratch/stalled" ]; do sleep 0.05; done
    cat
  } >"$scratch/replies" &
  client=$!
  eventually test -s "$scratch/replies"
}

for signal in TERM INT; do
  start --drain 100
  stall_client
  kill -$signal "$server"
  eventually is_refusing
  rm "$scratch/stalled"
  ends_with 0
  wait $client
  expect $((100 * 200011 + 10)) wc -c <"$scratch/replies"
  trace_gives 0
done

# A client that never reads cannot hold the server past the deadline, and the status says so.
start --drain 1
stall_client
began=$(date +%s)
kill -TERM "$server"
ends_with 3
[ $(($(date +%s) - began)) -lt 20 ] || fail 'the deadline was missed'
trace_gives 0
rm "$scratch/stalled"
wait $client

# Nor can one that never stops sending. It gets a reply to each request that took effect.
start --drain 100
yes 'INCR n' | raw >"$scratch/counts" &
client=$!
eventually test -s "$scratch/counts"
finish 0
wait $client || true
expect "$("$vedette" show "$trace" | grep -c 'react.*Increment')" wc -l <"$scratch/counts"
