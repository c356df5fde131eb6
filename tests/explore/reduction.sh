#!/bin/sh
# reduction.sh VEDETTE FARCE METHOD FUEL FIRST LAST BOUND [OPTION...]
# For the random programs of those seeds, the reduced search has every outcome that METHOD reaches in
# BOUND runs, which are `unreduced`, `sampled` or `plain`. If the first finishes, the two are equal.
# An outcome includes what the specs and the runtime reported.
# shellcheck source=tests/explore/helpers.sh
. "$(dirname "$0")/helpers.sh"

method=$1 fuel=$2 seeds=$(seq "$3" "$4") bound=$5
shift 5
options=$*
tame=$([ "$method" != plain ] || echo tame)
compared=0 equal=0

# explore FILE OPTION...: fails if the bound was reached.
explore() {
  file=$1
  shift
  : >"$file"
  # shellcheck disable=SC2086 # several words
  "$vedette" test --allow cycle,stuck,deadlock,violation $options "$@" -- \
    "$program" "$seed" "$fuel" "$file" $tame >output 2>&1 && return
  grep -q 'the search did not finish' output || fail "for seed $seed"
  return 1
}

run_plainly() {
  : >others
  for _ in $(seq "$bound"); do
    VEDETTE_THREADS=3 "$program" "$seed" "$fuel" others tame jitter
  done
  sed -i /cycle/d others # which a plain run may be slow to break
}

for seed in $seeds; do
  case $tame$((seed % 3)) in
    1) export VEDETTE_SPEC="$here/critics.vd" ;;
    2) export VEDETTE_SPEC="$here/gossips.vd" ;;
    *) unset VEDETTE_SPEC ;;
  esac
  explore reduced --exhaustive --schedules $((5 * bound)) || continue
  is_whole=false
  case $method in
    unreduced) explore others --unreduced --schedules "$bound" && is_whole=true ;;
    sampled) explore others --schedules "$bound" ;;
    plain) run_plainly ;;
  esac
  sort -u -o reduced reduced
  sort -u -o others others
  comm -13 reduced others >output
  [ ! -s output ] || fail "for seed $seed the reduced search misses these"
  compared=$((compared + 1))
  $is_whole || continue
  diff reduced others >output || fail "for seed $seed the reduced search has more"
  equal=$((equal + 1))
done
echo "$compared programs compared, $equal of them with all their schedules"
[ $compared -gt 0 ] && { [ "$method" != unreduced ] || [ $equal -gt 0 ]; }
