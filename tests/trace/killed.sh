#!/bin/sh
# killed.sh VEDETTE DEPOT SPEC COUNT: runs that are killed at random moments all open, and none
# passes or raises a false alarm.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/helpers.sh"

events=0
for run in $(seq "$1"); do
  rm -f run.vdt
  VEDETTE_THREADS=$((run % 4 + 1)) VEDETTE_TRACE=run.vdt "$depot" traffic 1000000000 &
  started
  await test -s run.vdt
  sleep "$(shuf -i 0-250 -n 1)e-3"
  kill -KILL "$child"
  ends_with 137 "$child"
  expect 3 "$vedette" check "$spec" run.vdt
  said '^inconclusive: .* 0 violations; the trace is cut'
  never_said 'checking stopped'
  events=$((events + $(sed -n 's/^inconclusive: \([0-9]*\) .*/\1/p' out)))
done
echo "$1 runs, $events events"
[ $events -gt 0 ] || fail "no trace had an event"
