#!/bin/sh
# forged.sh VEDETTE HOSTS FORGE DECLARATIONS: a trace that the program cannot have left is refused.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

forge=$1 declarations=$2

# forged STATUS WORD...
forged() {
  status=$1
  shift
  rm -f "$trace"
  "$forge" "$declarations" "$trace" "$@"
  replay "$status" --only / -- constrain
}

forged 0 c10 i1 d1 c21 i2 d2 s2 s1
forged 2 g10 s1
says 'it has no class for Ghost'

# A turn after a stop, a stop inside a turn, and a second create.
for plot in 'c10 c20 i2 s1 i1 d1 d2' 'c10 i1 s1 d1' 'c10 c10'; do
  # shellcheck disable=SC2086 # several words
  forged 2 $plot
  says 'the trace is damaged'
done

forged 2 c10 c21 s1 i2 n2 d2
says 'recorded: /…/#1 calls vd_now'
