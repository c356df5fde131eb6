#!/bin/sh
# Shows and exports traces that have secrets, or lack their beginning.
# shellcheck source=tests/trace/helpers.sh
. "$(dirname "$0")/../trace/helpers.sh"

# same_reports STATUS TRACE
same_reports() {
  expect 0 "$vedette" show "$2" -o export.jsonl
  expect "$1" "$vedette" check --json "$spec" "$2"
  mv out expected
  expect "$1" "$vedette" check --json "$spec" export.jsonl
  diff expected out || fail "the export of $2 gets other reports"
}

expect 0 env VEDETTE_TRACE=secrets.vdt "$depot" secrets 1
same_reports 1 secrets.vdt
expect 0 cat export.jsonl
for field in pin number token last; do said "\"$field\":{\"secret\":\"[0-9a-f]\{16\}\"}"; done
sed 's/"pin":{[^}]*}/"pin":1234/' export.jsonl >plain.jsonl
expect 2 "$vedette" check "$spec" plain.jsonl
said 'does not hold a value of its type, secret 0..9999'

export VEDETTE_TRACE_LAST=16K
expect 0 env VEDETTE_TRACE=calm.vdt "$depot" traffic 200 save 1
same_reports 3 calm-1.vdt
expect 0 env VEDETTE_TRACE=rude.vdt "$depot" traffic 200 newcomer 5 save 1
same_reports 1 rude-1.vdt
for form in --times --stats --format=mermaid; do
  expect 0 "$vedette" show $form calm-1.vdt
  said 'the trace lacks its beginning'
done
expect 0 "$vedette" show --json --range 1 calm-1.vdt
said '"verdict":"inconclusive".*"lacks_beginning":true'
