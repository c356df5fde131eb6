#!/bin/sh
# famine_under.sh VEDETTE FAMINE SPEC CASE [STRIDE]: each allocation of a run fails in turn, alone and
# then with all that follow, under a subcommand. No run may crash or leak, and no verdict may be false.
# shellcheck source=tests/common.sh
. "$(dirname "$0")/../common.sh"

vedette=$(realpath "$1") famine=$(realpath "$2") spec=$(realpath "$3") case=$4 stride=${5:-1}
cd "$scratch"
# The commands discard what most runs print.
export ASAN_OPTIONS="log_path=$scratch/sanitizer" UBSAN_OPTIONS="log_path=$scratch/sanitizer"
lenient='--allow violation,stuck --jobs 1'

# run MODE ARGUMENT...
run() {
  mode=$1 status=0
  shift
  "$vedette" "$@" -- "$famine" "$spec" "$mode" "$doomed" "$is_lasting" >output 2>&1 || status=$?
  cat sanitizer.* >>output 2>/dev/null && fail "allocation $doomed: a sanitizer reports"
  [ ! -e crashed ] || fail "allocation $doomed: a run crashed"
  [ $status -le 3 ] || fail "allocation $doomed: status $status"
}

# shellcheck disable=SC2086 # several words
try() {
  case $case in
  searched) run once test $lenient --exhaustive --schedules 10 ;;
  found) run once test --jobs 1 --schedules 1 -o finding.vdt && rm -f finding.vdt ;;
  deadlocked)
    rm -f broken
    run deadlock test --allow deadlock,stuck --jobs 1 --schedules 1 -o finding.vdt && rm -f finding.vdt
    [ $status -ne 0 ] || [ ! -e broken ] || fail "allocation $doomed: a broken spec passes"
    ;;
  surveyed) run once mutate $lenient --schedules 1 --operator RC ;;
  mutated) run mutants mutate $lenient --schedules 1 ;;
  replayed)
    run once replay run.vdt
    [ -f whole ] || cp output whole
    # Only the whole run matches, and a lack of memory is no fault of the trace or the code.
    [ $status -ne 0 ] || cmp -s output whole || fail "allocation $doomed: it passes too soon"
    ! grep -q -e diverges -e damaged -e 'not of this program' output ||
      fail "allocation $doomed: the replay gives a wrong reason"
    ;;
  esac
}

VEDETTE_TRACE=run.vdt "$famine" "$spec" once
doomed=0 is_lasting=0
try
[ "$status" -ne 2 ] || fail 'it fails with no lack of memory'

doomed=1
while :; do
  rm -f starved
  for is_lasting in 0 1; do try; done
  [ -e starved ] || break
  doomed=$((doomed + stride))
done
[ $doomed -gt 1 ] || fail 'no allocation failed'
echo "$doomed allocations"
