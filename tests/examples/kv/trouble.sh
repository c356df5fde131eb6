#!/bin/sh
# trouble.sh VEDETTE KV SPEC: failing shards and vanishing clients raise no alarm.
# shellcheck source=tests/examples/kv/helpers.sh
. "$(dirname "$0")/helpers.sh"

load() {
  benchmark -t ping,set,get,incr -r 100 -n 500 -c 10
  benchmark -t set,get,incr -r 100 -n 5000 -c 10 -P 16
  benchmark -r 100 -n 2000 -c 4 -P 100 del key:__rand_int__ counter:__rand_int__
}

# A failure costs the shard its keys, and one request its answer. Those behind it are served.
start --allow-crash --shards 1
printf 'INCR n\nINCR n\nCRASH n\nINCR n\n' | raw | cut -d ' ' -f 1 | tr -d '\r' >"$scratch/found"
expect ':1 :2 -SHARDFAILED :1' xargs <"$scratch/found"
finish 0

for threads in 1 4; do
  export VEDETTE_THREADS=$threads
  start --allow-crash
  amid_trouble load
  expect PONG cli ping
  finish 0
  ! grep -q 'never fired' "$scratch/live" || fail 'a part of the spec checked nothing'
done

# A shard that keeps failing takes the server with it.
start --allow-crash
yes 'CRASH k' | head -n 3000 | raw >/dev/null || true
ends_with 2
trace_gives 0
