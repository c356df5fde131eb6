#!/bin/sh
# arrivals.sh VEDETTE TROUPE DEFER: a replay has nothing to do for an arrival, wherever it stands.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

defer=$1
for seed in 1 2 3; do
  export VEDETTE_SEED="$seed" VEDETTE_THREADS="$seed"
  record 300
  mv "$trace" "$scratch/plain.vdt"
  "$defer" "$scratch/plain.vdt" "$trace"
  "$vedette" show "$trace" --stats | grep -q ' arrive$' || fail 'the trace has no arrival'
  replay 0 -- 300
  prints_the_same
done
