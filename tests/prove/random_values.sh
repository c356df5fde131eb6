#!/bin/sh
# random_values.sh VEDETTE SPECS GENERATOR FIRST LAST: on those seeds and for each input, `prove` does
# not rule out what the evaluator does in `verify`, be that a digest or a fault.
generator=$(realpath "$3")
. "$(dirname "$0")/helpers.sh"

# claim DIGEST AGREES: the spec requires that the turn has that digest, or that it has not.
claim() {
  echo "const Input = $input; const Digest = $1; const Agrees = $2" | cat - body.vd >spec.vd
}

is_proved() {
  "$vedette" prove -D Input="$input" --messages 1 --data "$input" --smt-time 2s model.rebeca spec.vd \
    >"$transcript" 2>&1 || [ $? != 2 ] || fail "seed $seed is refused"
  grep -q 'Computes: proved for all runs' "$transcript"
}

no_digest=4611686018427387904
digests=0 faults=0 proved=0
for seed in $(seq "$4" "$5"); do
  "$generator" "$seed" model.rebeca body.vd
  for input in -7 0 1 2; do
    claim $no_digest true
    has_status 1 "$vedette" verify -D Input=$input --allow deadlock --spec spec.vd model.rebeca
    rm -f ./*.vdt
    digest=$(sed -n 's/.*(h = \(-*[0-9]*\), Digest.*/\1/p' "$transcript")
    if [ -z "$digest" ]; then
      faults=$((faults + 1))
      claim $no_digest false
    else
      digests=$((digests + 1))
      claim "$digest" false
    fi
    ! is_proved || fail "seed $seed, input $input: a false proof"
  done
  # A prover that could prove nothing of these turns would pass the rest.
  if [ -n "$digest" ] && claim "$digest" true && is_proved; then proved=$((proved + 1)); fi
done
echo "$digests digests and $faults faults not ruled out, $proved digests proved"
[ $((digests * faults * proved)) -gt 0 ]
