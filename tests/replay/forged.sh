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
