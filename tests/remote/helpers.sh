# shellcheck shell=sh
# What the tests of several nodes share: a directory to work in, and a NATS server on loopback.
set -eu
PATH=$PATH:/usr/sbin
work=$(mktemp -d)
started=''
trap 'kill -KILL $started 2>/dev/null || :; rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
cd "$work"

# libnats 3.4 never frees a message that it was reading when the connection dropped.
echo 'leak:natsBuf_Create' >"$work/leaks"
export LSAN_OPTIONS="suppressions=$work/leaks:print_suppressions=0"

fail() {
  echo "FAILED: $*" >&2
  tail -n 20 ./*.out ./*.log >&2 2>/dev/null
  exit 1
}

# Runs a command in the background, with its output in NAME.out and its process id in $pid.
launch() {
  name=$1
  shift
  : >"$name.out"
  "$@" >>"$name.out" 2>&1 &
  pid=$!
  started="$started $pid"
}

# Waits until FILE has a line that matches PATTERN.
await() {
  tries=0
  until grep -qsE -- "$2" "$1"; do
    [ $((tries += 1)) -lt 1500 ] || fail "$1 never said: $2"
    sleep 0.02
  done
}

expect() {
  grep -qE -- "$2" "$1" || fail "$1 does not say: $2"
}

# Waits for process PID, which must end with STATUS.
expect_exit() {
  wait "$1" && status=0 || status=$?
  [ "$status" = "$2" ] || fail "a process ended with $status, and not $2"
}

# Starts the server with the given options, on the port that it had if it ran before. Sets $port and $url.
# shellcheck disable=SC2120 # most callers have none
start_server() {
  launch server nats-server --addr 127.0.0.1 --port "${port:--1}" "$@"
  server=$pid
  await server.out 'Server is ready'
  port=$(sed -n 's/.*Listening for client connections on 127.0.0.1://p' server.out)
  url=nats://127.0.0.1:$port
  export VEDETTE_NATS_URL="$url"
}

kill_server() {
  kill -KILL "$server"
  wait "$server" 2>/dev/null || :
}
