#!/bin/sh
# huge.sh VEDETTE DEPOT SPEC: 100 million events are checked in bounded memory, with a progress bar
# on a terminal and nowhere else; and a flight recorder's memory does not follow the run either.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/helpers.sh"

# within KIBIBYTES STATUS COMMAND...
within() {
  limit=$1 verdict=$2
  shift 2
  expect "$verdict" env time -o peak -f %M "$@"
  echo "$(tail -n 1 peak) KiB for: $*"
  [ "$(tail -n 1 peak)" -le "$limit" ] || fail "that is too much memory"
}

expect 0 env VEDETTE_TRACE=run.vdt "$depot" traffic 110000
within 100000 0 "$vedette" check "$spec" run.vdt
said '^pass: 1[0-9]\{8\} events'
never_said '%'
expect 0 script -qec "'$vedette' check '$spec' run.vdt" /dev/null
said '% \[#* *\] [0-9]* events'

within 100000 0 env VEDETTE_TRACE=last.vdt VEDETTE_TRACE_LAST=4M "$depot" traffic 30000 save 1
within 100000 3 "$vedette" check "$spec" last-1.vdt
