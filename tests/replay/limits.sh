#!/bin/sh
# limits.sh VEDETTE SHOP SPEC OLD_TRACE: what a replay does where the trace is not enough.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

spec=$1

record plain
replay 1 --spec "$spec" --
says 'violation of NeverEmpty'
replay 2 --only /shop/nobody --
says 'has the path /shop/nobody'

# The program makes its own secrets and pointers again, unless their sender is left out.
record secret pointer
replay 0 -- secret pointer
prints_the_same
record
replay 2 -- secret
says 'happened: emit / -> /shop.unlock(pin: secret('
! grep -q 'secret(4711' "$scratch/errors" || fail 'a divergence shows a secret'
record secret pointer
replay 3 --only /shop --
# shellcheck disable=SC2016 # the message's own quotes
says 'it needs `pin`, which is secret'
replay 0 --only /shop/stock --
record pointer
replay 3 --only / --
# shellcheck disable=SC2016
says 'it needs `thing`, which is a pointer'

record unattached
replay 0 -- unattached
replay 3 -- unattached argument
says 'several threads use one context'

record manual
replay 0 -- manual
prints_the_same

# One long turn overlaps with a million others, and with a wait of the host's.
VEDETTE_THREADS=2 record flood
replay 0 -- flood frugal
prints_the_same

# An abort cuts the trace inside the offending turn.
VEDETTE_SPEC=$spec VEDETTE_ON_VIOLATION=abort record plain
replay 3 --
says 'where the trace is cut'
replay 1 --spec "$spec" --

# Cut anywhere, it never diverges and never passes.
record plain
mv "$trace" "$scratch/whole"
size=$(wc -c <"$scratch/whole")
for lack in 1 30 70 150; do
  head -c $((size - lack)) "$scratch/whole" >"$trace"
  replay 3 --
done

{ head -c $((size - 80)) "$scratch/whole" && printf 'damage' && tail -c 74 "$scratch/whole"; } >"$trace"
replay 2 --
says 'checksum'

cp "$2" "$trace"
replay 2 --
says 'earlier format'
