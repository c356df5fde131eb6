#!/bin/sh
# random_design.sh VEDETTE SPECS GENERATOR FIRST LAST: on those seeds, no spec that `prove` accepts is refuted by
# `verify`, which explores the closed model with the monitor of a running program.
generator=$(realpath "$3")
. "$(dirname "$0")/helpers.sh"

proved=0 checked=0 refuted=0
for seed in $(seq "$4" "$5"); do
  "$generator" "$seed" model.rebeca specs.vd
  "$vedette" prove --messages 3 --waiting 3 --data -1,0,2,100 model.rebeca specs.vd >proof || [ $? != 2 ]
  "$vedette" verify --allow deadlock --spec specs.vd model.rebeca >search || [ $? = 1 ]
  for spec in Computes Passes Inner Outer; do
    if grep -q "^$spec  *FAILS" search; then
      refuted=$((refuted + 1))
      grep -Eq " $spec: (FAILS|not known)" proof || { echo "seed $seed: $spec" && cat proof search && exit 1; }
    fi
  done
  proved=$((proved + $(grep -c 'Computes: proved for all runs' proof || :)))
  checked=$((checked + $(grep -c 'Outer: checked within bounds, from the specs' proof || :)))
  rm -f ./*.vdt
done
echo "$proved cells proved, $checked fronts checked from specs, $refuted specs refuted"
[ $((proved * checked * refuted)) -gt 0 ]
