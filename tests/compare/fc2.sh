#!/bin/sh
# The forms of FC2 that are read, the errors in others, and that what is written reads back.
# shellcheck source=tests/compare/helpers.sh
. "$(dirname "$0")/helpers.sh"

graph wanted '0 !a 1' '0 b 1' '0 b 2' '1 i 2' '2 b 0'

reads() {
  cat >given.fc2
  says 0 pass compare given.fc2 wanted.aut --by strong
}

reads <<'END'
% The long keywords, with the main net among others.
version "1.1"
declarations
  prefix when(any) -> any
nets 3
behavs 1 :0 "b"
hook "main">1
net 0 struct _<1,2 hook "synch_vector"
net 1
behavs 2
  :0 "a"
  :1 !0
struct "name" logic "initial">2 hook "automaton"
vertice 3
vertex 0 struct "v0" edges 1
  edge 0 behav @0 result 2
vertex 1 edges 1
  edge 0 behav tau hook "slow" -> 0
vertex 2 edges 2
  edge 0 behav 1 + "b" -> 1
  edge 1 behav "b" -> 0
net 2 vertice 1 vertex 0
END

# An entry is another action where it is only part of an expression.
reads <<'END'
N1 n0 B4:0"b":1"a":2"!":3 0 l"initial">1
V4 v E2 b1->0 b2->0 v E3 b 2 1 ->2 b0->2 b3->3 v E1 b tau->3 v E1 b0->1
END

reads <<'END'
N1 h"main">0 n0 B2:0"!a":1"b" H1:0"automaton" L1:0"initial" l0>0 h0
V3 v0 s"first" E2 b #0 ->1 b1 r1+2 v E1 e b"i"r2 v E1 e0b1r0
END

{
  printf '\357\273\277\n'
  sed 's/$/ \r/' given.fc2
} >windows.FC2
says 0 pass compare windows.FC2 wanted.aut --by strong

graph odd '0 say("%\\") 1' '1 i 0' '1 vertex 2'
says 0 '3 states' reduce odd.aut --by strong -o odd.fc2
says 0 pass compare odd.aut odd.fc2 --by strong
says 0 'with --internal tau' reduce odd.aut --by strong --internal tau -o odd.fc2
says 0 pass compare odd.aut odd.fc2 --by strong --internal tau

refuses() {
  echo "$2" >bad.fc2
  says 2 "$1" reduce bad.fc2 --by strong
}
start='nets 1 net 0 logic "initial">0'
refuses 'bad.fc2:1:1: error: expected the start of an FC2 file' 'des (0,0,1)'
refuses 'must be the main one' 'nets 2 net 0'
refuses 'synchronisation vectors' 'nets 1 net 0 struct _<1,2 vertice 1 vertex 0'
refuses 'no initial vertex' 'nets 1 net 0 vertice 1 vertex 0'
refuses 'at least the initial vertex' "$start vertice 0"
refuses 'lists only 1 of these' "$start vertice 2000000000 vertex 0"
refuses 'may be at most' "$start vertice 99999999999999999999"
refuses 'in order' "$start vertice 2 vertex 0 vertex 0"
refuses 'only the vertices from 0 to 0' "$start V1 v0 E1 b tau -> 1"
refuses 'has no entry 3' "$start V1 v0 E1 b 3 -> 0"
refuses 'expected an edge' "$start V1 v0 E2 b tau -> 0"
refuses 'promised no more' "$start V1 v0 E1 b tau -> 0 b tau -> 0"
refuses 'does not end' "$start V1 v0 E1 b \"a -> 0"
refuses 'declared operators' "$start V1 v0 E1 b when(tau) -> 0"
refuses 'already has this entry' 'nets 1 B 2 :0 "a" :0 "b"'
refuses 'an expression may have at most' \
  "nets 1 B 20 :0 \"a\" $(awk 'BEGIN { for (i = 1; i < 20; i++) printf ":%d %d.%d ", i, i - 1, i - 1 }')"
