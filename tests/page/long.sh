#!/bin/sh
# In a browser: of a million events among 3,000 actors, little is drawn, and a violation has its
# whole story although its causes lie far apart.
# shellcheck source=tests/page/helpers.sh
. "$(dirname "$0")/helpers.sh"
record 3000 120000 </dev/null
show --html run.vdt --spec office.vd -o run.html
[ "$(wc -c <run.html)" -lt 10000000 ] || fail 'the page is too big'

# The parcel was posted some 16,000 events before it was taken.
drive run.html c c c 3 nodes heads + + + nodes Home nodes End nodes find:300000 n seconds
has dom 'This page leaves out 989,003 events'
has steps 'c: Violation 1 of 2 | Story | at 530013 | fault 546009' '▸ 2,997' \
  'End: Violation 1 of 2 | Everything | at 1089003' 'event 300000 is not on this page' \
  'n: Violation 2 of 2 | Everything | at 548017 | fault 548017'
awk '/^nodes/ && ($2 < 50 || $2 > 600) || /^seconds/ && $2 > 30 || /out of sight/ { exit 1 }' steps ||
  fail "$(cat steps)"
grep '^seconds' steps
