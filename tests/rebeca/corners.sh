#!/bin/sh
# corners.sh VEDETTE STUDIES: choices with effects, `sender` with no cast, and work without bounds.
# shellcheck source=tests/rebeca/helpers.sh
. "$(dirname "$0")/helpers.sh"

model 'int y = ?(up(), 5, n--); assertion(y == 1 && n == 1 || y == 5 && n == 0 || y == 0 && n == -1);
  n = ?(n++) + 10;' 'int up() { return ++n; }'
verify 0 m.rebeca --allow deadlock
says '4 states, 3 transitions'

# A message server wins over a local method, in whichever order the classes come.
cat >m.rebeca <<'END'
reactiveclass S(2) { void done() {} msgsrv ask() { sender.done(); } }
reactiveclass A(2) { knownrebecs { S s; } A() { s.ask(); } msgsrv done() {} msgsrv give(byte n) {} }
reactiveclass B(2) { msgsrv give(int n) {} }
main { S s():(); A a(s):(); }
END
verify 0 m.rebeca --allow deadlock
sed -i 's/sender.done()/sender.give(1)/' m.rebeca
verify 2 m.rebeca
says m.rebeca:1: 'cast the rebec'

model 'n = N;'
sed -i '1s/^/env int N; /' m.rebeca
verify 2 m.rebeca
says '-D N=VALUE'
verify 0 m.rebeca -D N=1 --allow deadlock

# One step with half a million results, each of 8 KB.
model 'for (int i = 0; i < 19; i++) r[i] = ?(0, 1);'
sed -i 's/int n;/int[2000] r;/' m.rebeca
verify 3 m.rebeca --time 50ms
says '1 state,' 'the time ran out'

model 'self.initial(); self.initial(); self.initial();'
verify 0 m.rebeca --component a
says 'were left out'
"$vedette" export m.rebeca --to aut 2>output >graph
says 'steps that fail have no edges'

{
  echo 'property { define { d0 = a.n < 5;'
  for i in $(seq 40); do echo "d$i = d$((i - 1)) && d$((i - 1));"; done
  echo '} }'
} >m.property
verify 2 m.rebeca m.property
says 'more than 65536 terms'

# A component may reply to its `sender`, in the model and in its trace.
cat >m.rebeca <<'END'
reactiveclass S(2) { msgsrv ask() { ((C) sender).hear(); } msgsrv never() {} }
reactiveclass C(2) { knownrebecs { S s; } C() { s.ask(); } msgsrv hear() {} }
main { S s():(); C c(s):(); }
END
cat >m.vd <<'END'
spec Busy for component S { on emit _.hear() {} }
spec Idle for S { on react never() { require false } }
END
verify 1 m.rebeca --spec m.vd -o rest.vdt
fails_only no deadlock
grep -q '^Busy  *holds$' output || fail 'Busy has seen an event'
grep -q '^Idle  *holds, but it checked nothing' output || fail 'Idle has seen none'
"$vedette" check m.vd rest.vdt >output 2>&1 || fail 'check disagrees'
