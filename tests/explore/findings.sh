#!/bin/sh
# findings.sh VEDETTE SCENES: each kind of finding is explained, and saved for replay and show.
# shellcheck source=tests/explore/helpers.sh
. "$(dirname "$0")/helpers.sh"

# Only the spec makes these orders differ. Of the nine pairs, two matter.
search 1 "--exhaustive $(spec rising.vd)" pairs 9
says 'violation of Rising (require)'
says 'shrunk from'
says "again: vedette replay --spec $here/rising.vd finding.vdt -- "
says 'add --until'
[ "$(sed -n '/led to it/,$p' output | grep -c 'react .*digit')" -eq 2 ] || fail 'it was not shrunk'
exits 1 check "$here/rising.vd" finding.vdt
exits 1 replay --spec "$here/rising.vd" finding.vdt -- "$program" pairs 9
says 'with no divergence'
says 'violation of Rising'
exits 0 show finding.vdt

search 1 "--jobs 1 --seed 5 $(spec rising.vd)" pairs 4
mv output alone
search 1 "--jobs 3 --seed 5 $(spec rising.vd)" pairs 4
cmp -s alone output || fail 'the finding depends on --jobs'

search 1 "--json $(spec rising.vd)" pairs 2
for text in '"verdict": "violation"' '"spec": "Rising"' '"kind": "require"' '"trace": "finding.vdt"'; do
  says "$text"
done

search 1 "$(spec scenes.vd)" deadline 1010
says 'violation of Punctual (obligation)' 'add --until violation'

search 1 '' misbehave 0
says 'in a turn of Sender.misbehave'
says 'violation: crash'
exits 3 replay finding.vdt -- "$program" misbehave 0
says 'the program dies of signal 10'

search 1 '' misbehave 1
says 'the program exits with 5 in a turn of Sender.misbehave'
search 3 '--allow exit --schedules 3' misbehave 1

search 1 '' assertion
says 'aborts, as for a failed assertion, in a host'
says 'failed: crowd(cx) == 12'
exits 3 replay finding.vdt -- "$program" assertion
says 'failed: crowd(cx) == 12'

search 1 '' stuck
says 'messages stuck at /#1: 1 never disabled'
search 0 '--allow stuck --exhaustive' stuck

search 1 '' deadlock
says 'a host waits for ever, for the stop of /#1:'

search 1 '--inject failures' causal
says '(injected: an actor fails)'

search 0 "--allow violation --schedules 5 $(spec rising.vd)" pairs 4
search 1 '--allow violation' false_verdict
says 'exits with 1 after vd_finish'

# An earlier trace is kept.
exits 1 test -- "$program" stuck
exits 1 test -- "$program" stuck
if [ ! -s scenes-finding.vdt ] || [ ! -s scenes-finding-2.vdt ]; then fail 'a trace is missing'; fi
exits 2 test -o scenes-finding.vdt -- "$program" stuck
says 'is never overwritten'
