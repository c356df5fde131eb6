#!/bin/sh
# Runs the chaos program checked live, recorded, and both, and checks each recording offline.
#   chaos.sh CHAOS VEDETTE ROUNDS
set -eu
spec=$(dirname "$0")/chaos.vd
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
done
