#!/bin/sh
# soundness.sh VEDETTE GENERATOR FIRST LAST: on those random models, --reduce changes no verdict,
# and what holds of a component does not fail in the whole.
# shellcheck source=tests/rebeca/helpers.sh
. "$(dirname "$0")/helpers.sh"
generator=$studies # the second argument
reduced=0 carried=0

# judge NAME OPTION...: leaves the verdicts in NAME, and gives the exit status.
judge() {
  name=$1 status=0
  shift
  "$vedette" verify m.rebeca m.property --threads 1 --time 1s "$@" >output 2>&1 || status=$?
  grep -E ' (holds|FAILS|not known)$' output | tr -s ' ' >"$name"
  [ -s "$name" ] || fail "seed $seed gave no verdicts"
}

states() {
  sed -n '$s/^[a-z]*: \([0-9]*\) .*/\1/p' output
}

for seed in $(seq "$3" "$4"); do
  "$generator" "$seed" m.rebeca m.property
  judge whole --allow deadlock,overflow
  count=$(states)
  ! grep -q 'beyond a step\|ran out\|soon after\|no room\|divides' output || continue
  judge part --allow deadlock,overflow --reduce
  [ "$(states)" -eq "$count" ] || reduced=$((reduced + 1))
  diff whole part >output || fail "for seed $seed, --reduce changes a verdict"

  sed -i '/define\|Assertion/s/\bb\./a./g' m.property
  sed -i 's/, n);/, n \& 1);/' m.rebeca
  judge whole
  judge part --component a
  ! sed -n 's/holds$/FAILS/p' part | grep -Fxf - whole >output || fail "for seed $seed, a component passes"
  carried=$((carried + $(grep -c 'holds$' part || true)))
done
echo "$reduced graphs were reduced, and $carried verdicts carried over"
[ $reduced -gt 0 ] && [ $carried -gt 0 ]
