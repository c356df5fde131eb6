#!/bin/sh
# Each way in which a mutant can fail or hang, a program that fails itself, and the forms of the report.
# shellcheck source=tests/mutate/helpers.sh
. "$(dirname "$0")/helpers.sh"

prepare trouble
try() {
  expected=$1
  shift
  mutate "$expected" --spec trouble.vd --schedules 1 --max-steps 200 "$@"
}

try 0 -- ./program
because 'MMP killed: subtract 1 from index' 'crash: the program aborts.* in a turn of Cell.store'
because 'MMP killed: add 1 to value in the reply' 'exit: the program exits with 1'
because 'MC killed: negate the constraint' stuck
because 'RSR killed: remove the reply' deadlock
because 'CST killed: turn the send of Cell.echo into a call' cycle
because 'MMP inconclusive: add 1 to rounds in the send of Cell.spin' 'stall: .* in a turn of Cell.spin'
because "^$(place trouble.c echo) MMP inconclusive: add 1" 'limit: .* within 200 steps'
says "^$(place trouble.c unused) RSR unreached: remove the send of Cell.store"
says '^trouble.vd:7: RSR unreached: remove the receive of Cell.unused'
[ "$(grep -c "^$(place trouble.c twice) RSR" output)" -eq 2 ] || fail "two sends on a line are one"
order=$(sed -n 's/^[a-z.]*:[0-9]*: [A-Z]* \([a-z]*\):.*/\1/p' output | uniq | xargs)
[ "$order" = 'survived unreached inconclusive killed' ] || fail "the order is: $order"

try 0 --operator CST --allow cycle -- ./program
says 'CST survived: turn the send of Cell.echo into a call'

# MC kills two of its three mutants.
try 0 --operator MC --threshold 66.5 -- ./program
says '^MC +modify constraint +1 +0 +0 +2 +66.6%$'
says '^score 66.6%: killed 2 of 3 mutants, .*meets the threshold of 66.5%$'
try 1 --operator mc --threshold 67% --json -- ./program
says '^\{"verdict": "violation", "score": 66.6, "total": 3, "survived": 1, .*\]\}$'
says '"operators": \{"MC": \{"score": 66.6,'
says '"mutants": \[\{"operator": "MC", "outcome": "survived", "file": "trouble.vd", "line": 6, "change": "subtract 1 from n in the constraint on Cell.take", "killed_by": null'
says '"outcome": "killed", .*"killed_by": \{"spec": null, "kind": "stuck", "message": "'

# Only the mutants that hang could lift the score to this.
try 0 --operator MMN --file ./trouble.c --patience 700ms --json -- ./program
reach=$(awk -F '[:,]' '{ print int(100 * ($12 + $14) / $6) }' output) # inconclusive, killed, total
try 3 --operator MMN --patience 700ms --threshold "$reach" -- ./program
try 3 --operator RCP --threshold 0 -- ./program
says 'there are no mutants'

try 0 --operator RSR --file trouble.vd -- ./program
omits '^trouble.c'
try 2 --file rouble.c -- ./program
says 'no site in such a file'
try 2 --operator RSR,XYZ -- ./program
try 2 --threshold 101 -- ./program
try 2 -- ./missing

try 1 -- ./program large
says 'too large'
says '^no mutant was tried'
try 1 --json -- ./program large
says '^\{"verdict": "violation", .*"spec": "Small".*"mutants": \[\]\}$'
try 3 -- ./program endless
says '^no mutant was tried'
