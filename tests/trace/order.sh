#!/bin/sh
# Runs order.c in the depot's place: recorded with no spec, and under specs that see little of it.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/helpers.sh"

for _ in 1 2; do
  rm -f run.vdt
  expect 0 env VEDETTE_TRACE=run.vdt "$depot" 1000
  expect 0 "$vedette" check "$spec" run.vdt
done

# seen COUNT SPEC: the spec checks that many events, live with and without a trace, and offline.
seen() {
  echo "$2" >narrow.vd
  rm -f run.vdt
  for trace in '' run.vdt; do
    expect 0 env VEDETTE_SPEC=narrow.vd VEDETTE_SUMMARY=1 VEDETTE_TRACE=$trace "$depot" 20
    said "Narrow: 1 instance, $1 events"
  done
  expect 0 "$vedette" check narrow.vd run.vdt
  said "Narrow: 1 instance, $1 events"
}

seen 20 'spec Narrow for Relay { on react pass(n) { require n > 0 } }'
seen 20 'spec Narrow for Relay { on emit s.expect(n) { require n > 0 } }'
seen 600 'spec Narrow for Sink { on arrive count() {} }'
seen 621 'spec Narrow for Sink { on done {} }'
seen 30 'spec Narrow for Source { on drop burst() {} }'
