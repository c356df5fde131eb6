#!/bin/sh
# In a browser: the causes that the page marks are those of `vedette show --causes`, in a run with
# calls, failures, restarts, notices and arrivals. The third argument adds those to a trace.
defer=$(realpath "$3")
# shellcheck source=tests/page/helpers.sh
. "$(dirname "$0")/helpers.sh"
VEDETTE_THREADS=3 record 1 1
mv run.vdt plain.vdt
"$defer" plain.vdt run.vdt
show run.vdt --range ..20000 >listing
show run.vdt --range ..20000 -o run.html

# The last event of each verb.
set --
awk '$1 ~ /^[0-9]+$/ { last[$2] = $1 } END { for (verb in last) print last[verb] }' listing >effects
while read -r effect; do
  set -- "$@" "find:$effect" Enter causes
  echo "causes: $(show run.vdt --causes "$effect" | awk '{ print $1 }' | paste -s -d ' ')"
done <effects >expected
[ "$(wc -l <expected)" -ge 10 ] || fail 'the run has too few kinds of event'
drive run.html "$@"
grep '^causes' steps | cmp expected -
