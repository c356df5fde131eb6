#!/bin/sh
# Minimises other projects' graphs, whose quotients have known sizes. They are no part of this
# project, so without them the test is skipped.
# usage: OUTSIDE_DATA=DIRECTORY aut.sh VEDETTE, where the directory has aut/
set -eu
vedette=$1 graphs=${OUTSIDE_DATA:+$OUTSIDE_DATA/aut}
[ -d "$graphs" ] || exit 77
status=0

# sizes NAME EQUIVALENCE: the states and transitions of the result, and then of the original.
sizes() {
  "$vedette" reduce "$graphs/$1.aut" --by "$2" --json | tr -cs 0-9 ' ' |
    awk '{ print $1 "/" $2, $3 "/" $4 }'
}

while read -r name expected; do
  strong=$(sizes "$name" strong) branching=$(sizes "$name" branching) weak=$(sizes "$name" weak)
  found="${strong#* } ${strong% *} ${branching% *} ${weak%%/*}"
  if [ "$found" != "$expected" ]; then
    echo "$name: expected [$expected], but got [$found]"
    status=1
  fi
done <<'END'
abp 74/92 68/86 68/86 68
cwi_1_2 1952/2387 1132/1432 67/115 67
vasy_0_1 289/1224 9/20 9/20 9
vasy_1_4 1183/4464 28/59 4/5 4
vasy_8_24 8879/24411 416/1193 170/506 169
END
exit $status
