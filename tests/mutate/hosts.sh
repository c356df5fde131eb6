#!/bin/sh
# Threads, hosted actors and builtin ones have mutants too, and those leave the program's files alone.
# shellcheck source=tests/mutate/helpers.sh
. "$(dirname "$0")/helpers.sh"

prepare hosts -pthread
echo precious >input
mutate 0 --schedules 3 --spec hosts.vd -- ./program
because "^$(place hosts.c thread) MMP killed: add 1 to line" FirstLine
says "^$(place hosts.c open) RSR survived: remove the send of File.open"
omits "^$(place hosts.c open) MMP"
[ "$(cat input)" = precious ] || fail 'a mutant has changed the input'

# Under a leak checker too.
says 'MMP survived: drop the last item of parcels'

mutate 3 --schedules 3 --spec hosts.vd -- ./program second
says 'a second runtime shares the mutated classes'
