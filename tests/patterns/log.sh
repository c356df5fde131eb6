#!/bin/sh
# log.sh VEDETTE PATTERN FINDINGS: the pattern's good log passes and fires every handler, and its bad
# log gives exactly FINDINGS. Each is KIND@LINE, with <LINE after it for what opened an obligation.
set -eu
vedette=$1 logs=$(dirname "$0")/logs/$(basename "$2" .vd)
spec=$(mktemp)
trap 'rm -f "$spec"' EXIT

# A window is narrowed, so that a short log can outrun it.
sed 's/^const Window = .*/const Window = 3/' "$2" >"$spec"

good=$("$vedette" check --json "$spec" "$logs.good.csv")
echo "$good" | grep -F '"never_fired": []'

found=$("$vedette" check --json "$spec" "$logs.bad.csv" | sed 's/{"spec"/\n/g' |
  sed -n 's/.*"kind": "\([a-z]*\)".*"event": \([0-9]*\), \("since": \([0-9]*\), \)\?"file".*/\1@\2<\4/p' |
  sed 's/<$//' | paste -s -d ' ')
[ "$found" = "$3" ] || { echo "expected $3, but found $found" >&2 && exit 1; }
