# shellcheck shell=sh
# Sourced by the key-value server's tests, whose first arguments are the vedette command, the server
# and its spec.
set -eu

vedette=$1 kv=$2 spec=$3
shift 3
for program in redis-cli redis-benchmark nc; do
  command -v $program >/dev/null || { echo "$program is missing" && exit 77; }
done
scratch=$(mktemp -d)
server='' trace=$scratch/run.vdt
trap '[ -z "$server" ] || kill -KILL "$server"; rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM

fail() {
  echo "FAILED: $*" >&2
  head -n 60 "$scratch/live" >&2
  exit 1
}

# eventually COMMAND...: waits until it succeeds.
eventually() {
  for _ in $(seq 600); do
    "$@" && return
    sleep 0.05
  done
  fail "waited in vain for: $*"
}

# start [OPTION...]: runs the server on a free port, monitored, and recorded unless $trace is empty.
start() {
  rm -f "$trace"
  : >"$scratch/address"
  env VEDETTE_SPEC="$spec" VEDETTE_SUMMARY=1 ${trace:+"VEDETTE_TRACE=$trace"} \
    "$kv" --port 0 "$@" >"$scratch/address" 2>"$scratch/live" &
  server=$!
  eventually grep -q '^listening on 127\.0\.0\.1:' "$scratch/address"
  port=$(sed 's/.*://' "$scratch/address")
}

# ends_with STATUS: waits for the server to exit with STATUS.
ends_with() {
  status=0
  wait "$server" || status=$?
  server=''
  [ $status -eq "$1" ] || fail "exit status $status"
}

# trace_gives STATUS: the recording has that verdict.
trace_gives() {
  status=0
  "$vedette" check "$spec" "$trace" >"$scratch/offline" 2>&1 || status=$?
  [ $status -eq "$1" ] || fail "exit status $status offline: $(head -n 60 "$scratch/offline")"
}

# finish STATUS: ends the server, and both the live check and the recording have that verdict.
finish() {
  kill -TERM "$server"
  ends_with "$1"
  [ -z "$trace" ] || trace_gives "$1"
}

cli() {
  redis-cli -h 127.0.0.1 -p "$port" "$@"
}

benchmark() {
  redis-benchmark -h 127.0.0.1 -p "$port" --csv "$@" >"$scratch/benchmark" 2>&1 ||
    fail "redis-benchmark $*: $(cat "$scratch/benchmark")"
}

# Sends its input as it is, and prints what comes until the server closes.
raw() {
  nc -N 127.0.0.1 "$port"
}

# expect TEXT COMMAND...: the command prints TEXT.
expect() {
  expected=$1
  shift
  found=$("$@") || fail "$* failed: $found"
  [ "$found" = "$expected" ] || fail "$* gave '$found', and not '$expected'"
}

# While $scratch/trouble exists, makes shards fail.
crash_shards() {
  key=0
  while [ -e "$scratch/trouble" ]; do
    key=$((key + 1))
    cli crash $key | grep -q '^SHARDFAILED' || fail 'CRASH gave no error'
    sleep 0.02
  done
}

# While $scratch/trouble exists, clients vanish: amid a request, with replies unread, and by SIGKILL.
lose_clients() {
  while [ -e "$scratch/trouble" ]; do
    # shellcheck disable=SC2016 # the protocol's dollar signs
    printf 'INCR lost\r\n*3\r\n$3\r\nSET\r\n$4\r\nlost\r\n$9\r\nhalf' | raw >/dev/null
    yes 'DEL key:000000000001 key:000000000002 lost' | head -n 500 | raw | head -c 1 >/dev/null
    timeout --foreground -s KILL 0.1 redis-benchmark -h 127.0.0.1 -p "$port" -c 4 -P 100 -r 100 \
      -t set -d 100 -l >/dev/null 2>&1 || true
  done
}

# amid_trouble COMMAND...: runs it while shards fail and clients vanish.
amid_trouble() {
  touch "$scratch/trouble"
  crash_shards &
  crasher=$!
  lose_clients &
  loser=$!
  "$@"
  rm "$scratch/trouble"
  wait $crasher
  wait $loser
}
