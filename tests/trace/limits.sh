#!/bin/sh
# A size limit, the trace's or the process's, ends the recording but not the run.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/helpers.sh"

# cut_short FILE: after a run whose output is in `out`.
cut_short() {
  [ "$(grep -c 'stopped recording the trace' out)" -eq 1 ] || fail "it should say so once"
  expect 3 "$vedette" check "$spec" "$1"
  said '^inconclusive: [1-9].* 0 violations; the trace is cut'
}

export VEDETTE_SPEC="$spec"
expect 0 env VEDETTE_TRACE=limited.vdt VEDETTE_TRACE_MAX=20K "$depot" traffic 300
cut_short limited.vdt
said 'size limit'
[ "$(wc -c <limited.vdt)" -le 20480 ] || fail "the trace outgrew its limit"

(
  ulimit -f 40
  expect 0 env VEDETTE_TRACE=confined.vdt "$depot" traffic 300
)
cut_short confined.vdt
