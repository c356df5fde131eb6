#!/bin/sh
# random_turns.sh VEDETTE SPECS GENERATOR FIRST LAST: on those seeds, `prove` proves no class in
# which `verify` finds a run that fails.
generator=$(realpath "$3")
. "$(dirname "$0")/helpers.sh"

is_proved() {
  "$vedette" prove --messages 1 --data 0 --smt-time 2s model.rebeca spec.vd >"$transcript" 2>&1 ||
    [ $? != 2 ] || fail "seed $seed is refused"
  grep -q 'Keeps: proved for all runs' "$transcript"
}

refuted=0 proved=0
for seed in $(seq "$4" "$5"); do
  "$generator" "$seed" model.rebeca spec.vd
  "$vedette" verify --allow deadlock --spec spec.vd model.rebeca >"$transcript" 2>&1 ||
    [ $? = 1 ] || fail "seed $seed has no verdict"
  rm -f ./*.vdt
  if grep -q ' FAILS$' "$transcript"; then
    refuted=$((refuted + 1))
    ! is_proved || fail "seed $seed: a false proof"
  elif [ $proved = 0 ] && is_proved; then # One shows that these classes can be proved at all.
    proved=1
  fi
done
echo "$refuted classes refuted, and none of them proved"
[ $((refuted * proved)) -gt 0 ]
