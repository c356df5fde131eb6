#!/bin/sh
# random.sh VEDETTE TROUPE ROUNDS: random runs on several workers replay to the same digest.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

for seed in $(seq "$1"); do
  export VEDETTE_SEED="$seed" VEDETTE_THREADS=$((seed % 4 + 1))
  record 300
  [ -s "$scratch/recorded" ] || fail "seed $seed did not finish"
  VEDETTE_SEED=0 replay 0 -- 300
  prints_the_same
done
