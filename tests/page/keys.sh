#!/bin/sh
# In a browser: violations, their spec lines and their causes are marked, and the keys work.
# shellcheck source=tests/page/helpers.sh
. "$(dirname "$0")/helpers.sh"
record 3 6 </dev/null
show --html run.vdt --spec office.vd -o run.html

browse 'run.html#show=all' --blink-settings=preferredColorScheme=0
has dom 'class="dark"' '>2 violations<' '<h2>Light: too heavy</h2>' 'weight = 99' \
  'No clerk lifts too much.' '▾ /office' \
  '<div class="line fault"><span>8</span><span>  on react file(label, weight) { require weight &lt;= 20'

# Event 44 is at fault. 39 and 40 brought its parcel, and 42 and 45 are no causes of it.
has dom '"row fault" data-event="44"' '"row chain" data-event="40"' '"row chain" data-event="39"' \
  '"row cause" data-event="32"' '"row unrelated" data-event="42"' '"row unrelated" data-event="45"' \
  '✖ Light: too heavy (weight = 99)'

# An actor that is too deep to nest comes with its whole path, and is still headed by its own name.
sed 's|\[0,"/office",|[0,"/far/down/office",|' run.html >deep.html
has deep.html /far/down/office
drive deep.html heads
has steps 'heads: host, office, #1'

drive run.html heads c c e 1 n j n p 2 3 End Home find:keep find:keep find:9999 Enter causes n \
  - heads + heads click:.band heads click:.head.folded Escape t
diff -u - steps <<'END'
heads: host, office, #1
c: Violation 1 of 2 | Story | at 40 | fault 44
c: Violation 1 of 2 | Story | at 39 | fault 44
e: Violation 1 of 2 | Story | at 40 | fault 44
1: Violation 1 of 2 | Story | at 40 | fault 44
n: Violation 2 of 2 | Story | at 52 | fault 52
j: Violation 2 of 2 | Story | at 53 | fault 52
n: Violation 1 of 2 | Story | at 44 | fault 44
p: Violation 2 of 2 | Story | at 52 | fault 52
2: Violation 2 of 2 | All causes | at 52 | fault 52
3: Violation 2 of 2 | Everything | at 52 | fault 52
End: Violation 2 of 2 | Everything | at 66 | fault 52
Home: Violation 2 of 2 | Everything | at 1 | fault
find:keep: Violation 2 of 2 | Everything | at 16 | fault | 1 of 10
find:keep: Violation 2 of 2 | Everything | at 18 | fault | 2 of 10
find:9999: Violation 2 of 2 | Everything | at 66 | fault 52 | there are only 66 events
Enter: The causes of event 66 | Everything | at 66 | fault
causes: 1 2 3 5 6 7 8 12 13 14 20 21 22 23 24 25 26 27 31 32 33 39 40 41 47 48 49 54 55 56 66
n: Violation 2 of 2 | Everything | at 52 | fault 52
-: Violation 2 of 2 | Everything | at 52 | fault 52
heads: host, archive, ▸ office
+: Violation 2 of 2 | Everything | at 52 | fault 52
heads: host, archive, office, #1, #2, #3
click:.band: Violation 2 of 2 | Everything | at 52 | fault 52
heads: host, archive, ▸ office
click:.head.folded: Violation 2 of 2 | Everything | at 52 | fault 52
Escape: The whole run | Everything | at 52 | fault
t: The whole run | Everything | at 52 | fault | dark
END
