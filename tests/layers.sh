#!/bin/sh
# layers.sh ROOT: includes point one way, as docs/architecture.md says, and atomics are explicit.
set -eu
cd "$1"

# Each line has a file, and a header of the project's that it includes.
includes=$(grep -r --include='*.[ch]' '^#include "' base include monitor nats runtime tools |
  sed 's/:#include "/ /; s/".*//; s| vedette| include/vedette|' | grep ' .*/')
[ -n "$includes" ]

echo "$includes" | awk '
  BEGIN { for (i = split("include base monitor runtime nats tools", order); i; i--) rank[order[i]] = i }
  function fail(reason) { print $1 " includes " $2 ": " reason; status = 1 }
  { split($1, from, "/"); split($2, to, "/") }
  rank[to[1]] > rank[from[1]] { fail("that is a later layer") }
  from[1] == "tools" && to[1] == "runtime" && $2 !~ /\/(board|mutation)\.h$/ {
    fail("the command does not link the runtime")
  }
  $1 ~ /^monitor\/(lang|check|trace)\// && $2 ~ /^monitor\/observer/ { fail("the observer is on top") }
  $1 ~ /^monitor\/lang\// && $2 ~ /^monitor\/(check|trace)\// { fail("the language comes first") }
  $1 ~ /^runtime\/(sched|memory)\// && to[1] == "runtime" && to[2] != from[2] { fail("it stands alone") }
  $1 ~ /^runtime\/(actor\/|[a-z_]*\.h)/ && $2 ~ /^runtime\/.*\// && to[2] !~ /^(actor|sched|memory)$/ &&
    to[3] !~ /^(driver|replay|mutate|inbox|waiter|wait|activity|node|lookup|parcel)\.h$/ {
    fail("that is no seam of the core")
  }
  $1 ~ /^tools\/lts\// && $2 ~ /^tools\/.*\// && to[2] != "lts" { fail("the engine knows no model") }
  END { exit status }'

if grep -rnE --include='*.[ch]' '\<atomic_(load|store|exchange|fetch_[a-z]+|compare_exchange_(weak|strong))\(' \
  base monitor nats runtime tools; then
  echo 'these atomics name no ordering'
  exit 1
fi

# tsort names any cycle: of headers, and then of the command's folders.
echo "$includes" | tsort >/dev/null
echo "$includes" | sed 's|/[^/ ]* | |; s|/[^/]*$||' | grep '^tools.* tools' | tsort >/dev/null
