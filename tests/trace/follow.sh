#!/bin/sh
# `vedette check --follow`, on traces that are still being written.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/helpers.sh"

# The shell would have a command in the background ignore SIGINT.
follow() {
  : >out
  env --default-signal=INT "$vedette" check --follow "$@" >out 2>&1 &
  started
  follower=$child
}

# record FILE STEP...: the run takes its lines from descriptor 3.
record() {
  file=$1
  shift
  rm -f lines
  mkfifo lines
  VEDETTE_TRACE=$file "$depot" "$@" <lines >/dev/null &
  started
  writer=$child
  exec 3>lines
}

# A writer that died before the follower came is given time to show otherwise, so this goes on
# beside the rest.
VEDETTE_TRACE=whole.vdt "$depot" traffic 3
head -c "$(($(wc -c <whole.vdt) - 5))" whole.vdt >stale.vdt
"$vedette" check --follow "$spec" stale.vdt >stale 2>&1 &
started
late=$child

follow "$spec" good.vdt
await grep -q 'waiting for good.vdt' out
record good.vdt traffic 20 rest 1 traffic 20
echo >&3
ends_with 0 "$writer"
ends_with 0 "$follower"
"$vedette" check "$spec" good.vdt | tail -n 1 >verdict
said "^$(cat verdict)\$"

record killed.vdt traffic 2 rude 1 rest 1
follow "$spec" killed.vdt
await grep -q 'violation of Polite' out
never_said '^violation: '
kill -KILL "$writer"
ends_with 137 "$writer"
ends_with 1 "$follower"
said 'the trace is cut'

record open.vdt rude 1 rest 1
follow "$spec" open.vdt
await grep -q 'violation of Polite' out
kill -INT "$follower"
ends_with 1 "$follower"
said 'the trace is cut: the check was interrupted'
echo >&3
ends_with 0 "$writer"

follow --json "$spec" never.vdt
await grep -q 'waiting for' out
kill -INT "$follower"
ends_with 3 "$follower"
said '"verdict": *"inconclusive"'

# A named pipe is waited for until it has a writer, or until a signal.
has_pipe_open() {
  find "/proc/$follower/fd" -lname '*/pipe.vdt' | grep -q .
}
mkfifo pipe.vdt
follow "$spec" pipe.vdt
await has_pipe_open
kill -INT "$follower"
ends_with 3 "$follower"
follow "$spec" pipe.vdt
await has_pipe_open
{ cat whole.vdt && sleep 0.1; } >pipe.vdt
ends_with 0 "$follower"

# A copy arrives in pieces, and begins with half a header.
head -c 7 whole.vdt >copy.vdt
follow "$spec" copy.vdt
sleep 0.1
head -c 30 whole.vdt | tail -c +8 >>copy.vdt
sleep 0.1
tail -c +31 whole.vdt >>copy.vdt
ends_with 0 "$follower"

expect 0 "$vedette" check --follow "$spec" - <whole.vdt
expect 2 "$vedette" check --follow "$spec" "$spec"
said 'not a Vedette trace'
expect 2 "$vedette" check --follow missing.vd never.vdt
expect 2 "$vedette" check --follow "$spec" log.csv
said 'tail -f'
ends_with 3 "$late"
