#!/bin/sh
# The counts and verdicts of the case studies, on one thread and on two.
# shellcheck source=tests/rebeca/helpers.sh
. "$(dirname "$0")/helpers.sh"

# study MODEL PROPERTY STATES TRANSITIONS [FAILING]
study() {
  verify $(($# > 4)) -j1 "$studies/$1.rebeca" "$studies/$2.property"
  says ": $3 states, $4 transitions"
  fails_only "${5-}"
  mv output alone
  verify $(($# > 4)) -j2 "$studies/$1.rebeca" "$studies/$2.property"
  diff -u alone output
}

study philosophers-2 philosophers-2 285 650
study philosophers-3 philosophers-3 14671 48594
study philosophers-2 philosophers-starvation 285 650 NoStarvation
study philosophers-faulty philosophers-2 209 460 NoDeadlock
study trains trains 58 108
study trains-faulty trains 95 180 Safety
study readers readers 1178 2574
study readers-faulty readers 1097 2439 NoStarvation

study philosophers-open philosophers-3 14671 48594

# component STATUS MODEL PROPERTY REBECS
component() {
  verify "$1" --component "$4" "$studies/$2.rebeca" "$studies/$3-open.property"
}

component 0 philosophers-open philosophers phil1,fork1,phil2
says 'pass: 206 states'
component 0 trains trains east,controller
says 'pass: 18 states'
component 0 readers readers buffer
says 'pass: 72 states'

# A reader from outside may ask again while it reads, as the real one never does.
echo 'property { Assertion { Patient: !(buffer.reads[0] && buffer.waits[0]); } }' >m.property
verify 0 "$studies/readers.rebeca" m.property
verify 3 --component buffer "$studies/readers.rebeca" m.property
says 'possible violation of Patient'

verify 0 "$studies/philosophers-4.rebeca"
says 'pass: 390720 states, 1714729 transitions'
