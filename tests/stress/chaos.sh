#!/bin/sh
# Runs the chaos program checked live, recorded, and both, and checks each recording offline.
# Under specs that it breaks, the recording must have as many violations as the live run.
#   chaos.sh CHAOS VEDETTE ROUNDS
set -eu
spec=$(dirname "$0")/chaos.vd
fussy=$(dirname "$0")/fussy.vd
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

VEDETTE_SPEC=$spec "$1" "$3"
for seed in $(seq "$3"); do
  VEDETTE_TRACE=$scratch/recorded.vdt "$1" 1 "$seed"
  VEDETTE_TRACE=$scratch/both.vdt VEDETTE_SPEC=$spec "$1" 1 "$seed"
  for trace in "$scratch"/*.vdt; do
    "$2" check "$spec" "$trace" >"$scratch/verdict" || { cat "$scratch/verdict"; exit 1; }
    rm "$trace"
  done

  status=0
  VEDETTE_TRACE=$scratch/fussy VEDETTE_SPEC=$fussy "$1" 1 "$seed" 2>"$scratch/live" || status=$?
  [ "$status" = 1 ]
  live=$(grep -c ': violation of ' "$scratch/live")
  "$2" check --format vdt "$fussy" "$scratch/fussy" | grep "^violation: .* $live violations\$"
  rm "$scratch/fussy"
done
