#!/bin/sh
# Each operator makes its mutants, which are killed where a spec looks and survive where none does.
# shellcheck source=tests/mutate/helpers.sh
. "$(dirname "$0")/helpers.sh"

prepare operators
mutate 0 --schedules 1 -- ./program
mv output blind
mutate 0 --schedules 5 --spec operators.vd -- ./program

while IFS='|' read -r operator change; do
  because ": $operator killed: $change\$" '(Exact|Handled) '
  grep -qE ": $operator survived: $change\$" blind || fail "with no spec: $change: $(cat blind)"
done <<'END'
RSR|remove the send of Clerk.put
RSR|remove the wait for Clerk.count
RSR|remove the delayed send of Clerk.note
RSR|remove the call of Sink.mark
RSR|remove the reply to Clerk.count
RSR|remove the receive of Clerk.pair
MMP|negate flag in the send of Clerk.put
MMP|add 1 to weight in the send of Clerk.put
MMP|subtract 1 from weight in the send of Clerk.put
MMP|append "x" to label in the send of Clerk.put
MMP|append "x" to raw in the send of Clerk.put
MMP|drop the last item of items in the send of Clerk.put
MMP|drop the last byte of parcel in the send of Clerk.put
MMP|pass the next enumerator as colour in the send of Clerk.put
MMP|pass the previous enumerator as colour in the send of Clerk.put
MMP|subtract 1 from level in the send of Clerk.put
MMP|add 1 to at.y in the send of Clerk.put
MMP|pass another actor as peer in the send of Clerk.put
MMP|subtract 1 from most in the send of Clerk.put
MMP|add 1 to n in the delayed send of Clerk.note
MMP|add 1 to m in the reply to Clerk.count
RMP|swap a and b in the send of Clerk.pair
RMP|swap n and m in the reply to Clerk.count
MMN|change pair to twin in the send of Clerk.pair
MMN|change mark to note in the call of Sink.mark
MMR|direct the send of Clerk.put to another actor
CST|turn the send of Clerk.pair into a wait
CST|turn the call of Sink.mark into an ask
RC|remove the constraint on Clerk.take
MC|negate the constraint on Clerk.take
MC|subtract 1 from n in the constraint on Clerk.take
MC|subtract 1 from litres in the constraint on Clerk.pour
RCD|remove the spawn of Clerk
RCD|remove the stop of an actor
MCP|add 1 to low in the spawn of Clerk
RCP|swap low and high in the spawn of Clerk
END

says '^operators.c:[0-9]+: CST survived: turn the wait for Clerk.twin into a send$'
says '^operators.c:[0-9]+: CRT survived: copy parcel instead of moving it in the send of Clerk.put$'
says "^$(place operators.c first) MCP killed: subtract 1 from high"
says "^$(place operators.c stop) RCD killed"
says "^$(place operators.c never) RSR unreached: remove the reply to Clerk.label"
says "^operators.vd:$(grep -n '^  take' operators.vd | head -n 1 | cut -d : -f 1): RC killed"
says "^operators.vd:$(grep -n '// repeated' operators.vd | cut -d : -f 1): RC killed: .* Clerk.pour"

# These would leave their types, or have nobody else to go to.
omits 'add 1 to (level|most) '
omits 'change count to label'
omits 'turn the wait for Clerk.count'
omits 'direct the send of Chief'
