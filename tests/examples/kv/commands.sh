#!/bin/sh
# commands.sh VEDETTE KV SPEC: each command gives the reply that a Redis client expects.
# shellcheck source=tests/examples/kv/helpers.sh
. "$(dirname "$0")/helpers.sh"

# exchange INPUT REPLIES: both are formats for printf.
exchange() {
  # shellcheck disable=SC2059
  printf -- "$1" | raw >"$scratch/found" && printf -- "$2" >"$scratch/expected"
  cmp "$scratch/expected" "$scratch/found" || fail "$1 gave $(cat "$scratch/found")"
}

start --shards 7
expect PONG cli ping
expect 'a b' cli ping 'a b'
expect '(nil)' cli --no-raw get k
expect OK cli set k hello
expect hello cli GeT k
expect 'ERR value is not an integer or out of range' cli incr k
expect 1 cli incr n
expect OK cli set n -11
expect -10 cli incr n
expect '"-10"' cli --no-raw get n
expect OK cli set n 007
expect 007 cli get n
expect OK cli set n 9223372036854775807
expect 'ERR increment would overflow' cli incr n
expect OK cli set n -9223372036854775808
expect -9223372036854775807 cli incr n
expect OK cli set '' ''
expect '""' cli --no-raw get ''
expect 3 cli del k n absent k ''
expect 'ERR wrong number of arguments' cli get
expect 'ERR wrong number of arguments' cli set k
expect 'ERR SET takes no options here' cli set k v nx
expect 'ERR unknown command' cli crash k
expect 'ERR unknown command' cli command docs

head -c 1048576 /dev/urandom >"$scratch/value"
expect OK cli -x set large <"$scratch/value"
cli get large | head -c 1048576 | cmp - "$scratch/value" || fail 'a large value changed'

seq 1000 | sed 's/.*/SET key& value&/' | cli --pipe | grep -q 'errors: 0, replies: 1000' ||
  fail 'redis-cli --pipe failed'
seq 1000 | sed 's/^/GET key/' | raw | sed -n 's/^value\(.*\)\r/\1/p' >"$scratch/found"
seq 1000 | cmp - "$scratch/found" || fail 'a pipeline over all shards came back changed'
# shellcheck disable=SC2046 # a word for each key
expect 1000 cli del $(seq -f key%g 1000)

# shellcheck disable=SC2016 # the protocol's dollar signs
exchange 'SET "\\x00" "a\\r\\n"\n*2\r\n$3\r\nGET\r\n$1\r\n\0\r\n' '+OK\r\n$3\r\na\r\n\r\n'
exchange 'PING\nQUIT\nPING\n' '+PONG\r\n+OK\r\n'
exchange 'PING\n*x\r\nPING\n' '+PONG\r\n-ERR Protocol error: invalid length\r\n'
exchange 'POST / HTTP/1.1\r\n\r\nPING\n' '-ERR this is not an HTTP server\r\n'

"$kv" --port "$port" 2>&1 | grep -q 'cannot listen' || fail 'a port in use was not reported'
"$kv" --shards 0 2>&1 | grep -q usage || fail 'a bad option was not reported'
finish 0
