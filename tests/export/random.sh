#!/bin/sh
# random.sh VEDETTE GENERATOR FIRST LAST: compares Spin with `vedette verify` on those seeds.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0
for seed in $(seq "$3" "$4"); do
  case $((seed % 4)) in
    1) option=--keep-slot ;;
    2) option=--allow=deadlock ;;
    *) option= ;;
  esac
  "$2" "$seed" "$work/$seed.rebeca" "$work/$seed.property"
  "$(dirname "$0")/compare.sh" "$1" "$work/$seed.rebeca" "$work/$seed.property" ${option:+"$option"} ||
    { echo "seed $seed FAILED" && status=1; }
done
exit "$status"
