#!/bin/sh
# The small bank has mutants of every operator, and its specs kill all that are not equivalent.
#   bank.sh PROGRAM SPEC_DIRECTORY
program=$(realpath "$1") specs=$(realpath "$2")
# shellcheck source=tests/mutate/helpers.sh
. "$(dirname "$0")/helpers.sh"

mutate 0 --schedules 5 --spec "$specs/bank.vd" --threshold 95 -- "$program"
for operator in RSR MMP RMP MMN MMR CRT CST RC MC RCD MCP RCP; do
  says ": $operator killed: "
done

# Those of the slides.
says 'MMN killed: change deposit to withdraw in the send of Account.deposit'
says 'CST killed: turn the send of Account.deposit into a call'
says 'RC killed: remove the constraint on Account.withdraw'
says 'MC killed: negate the constraint on Account.transfer'
says 'MCP killed: add 1 to balance in the spawn of Account'
says 'RCP killed: swap first and last in the spawn of Account'

sed -n 's/^[^ ]* \([A-Z]* \(survived\|unreached\|inconclusive\): \)/\1/p' output >survivors
diff - survivors <<'END' || fail "the manual explains other survivors"
CRT survived: alias first instead of copying it in the reply to Bank.closeAccount
CRT survived: alias last instead of copying it in the reply to Bank.closeAccount
END

mutate 1 --schedules 1 --spec "$specs/weak.vd" --threshold 60 -- "$program"
says 'RC killed: remove the constraint on Account.withdraw'
says 'RCP survived: swap first and last in the spawn of Account'
