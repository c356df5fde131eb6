#!/bin/sh
# Each kind of violation, with its shortest run; and limits, which never give a pass.
# shellcheck source=tests/rebeca/helpers.sh
. "$(dirname "$0")/helpers.sh"

# violates KIND TEXT BODY [MEMBERS]
violates() {
  model "$3" "${4-}"
  verify 1 --allow deadlock m.rebeca
  says "violation ($1)" "$2" '1  a.initial() from a'
}

violates assertion 'too small' 'assertion(n > 0, "too small");'
violates division 'm.rebeca:2:5:' 'n = 1 / n;'
violates division 'm.rebeca:2:5:' 'n = 1 % n;'
violates division 'the divisor is zero' 'double d = 1.0 / n;'
violates range 'm.rebeca:2:' 'int[2] pair; pair[n + 2] = 1;'
violates range 'm.rebeca:2:' 'int[2] pair; n = pair[n - 1];'
violates null 'the rebec is null' 'A nobody; nobody.initial();'
violates cast 'only its own rebec' 'A nobody; nobody.help();' 'void help() {}'
violates overflow 'a' 'self.initial(); self.initial(); self.initial();'

cat >m.rebeca <<'END'
reactiveclass B(1) {}
reactiveclass A(1) { msgsrv initial() { B b = (B) sender; } }
main { A a():(); }
END
verify 1 m.rebeca
says 'violation (cast)' 'the rebec is no B'

# A message leaves its queue before it is served, unless it keeps its slot.
model 'self.rest(); self.rest();' 'msgsrv rest() {}'
verify 0 --allow deadlock m.rebeca
verify 1 --allow deadlock --keep-slot m.rebeca
fails_only no overflow
verify 1 m.rebeca
says 'violation (deadlock)' '3  a.rest() from a'
fails_only no deadlock

# Of the many ways to 6, the shortest is two steps of 3.
model 'n += ?(1, 3, 2); if (n < 9) self.initial();'
echo 'property { Assertion { NotSix: a.n != 6; } }' >m.property
verify 1 --allow deadlock m.rebeca m.property
says 'm.property:1:32: violation of NotSix' 'a.n = 6' '1  a.initial() from a: n = 3' \
  '2  a.initial() from a: n = 6'
verify 1 --allow deadlock --json m.rebeca m.property
says '{"verdict": "violation", "states": 12, "transitions": 27,' \
  '{"name": "NotSix", "verdict": "violation"}' '"spec": "NotSix"' '"event": 3' \
  '"file": "m.property", "line": 1' '"a.initial() from a: n = 6; sends a.initial()"]'

model 'n = n == 2 ? 1 : n + 1; self.initial();'
echo 'property { LTL { Back: G(F(a.n == 0)); } }' >m.property
verify 1 m.rebeca m.property
says 'violation of Back (ltl)' 'and then, for ever:'
verify 1 --json m.rebeca m.property
says '"kind": "ltl"' '"loop": '
verify 0 --json m.rebeca
says '{"verdict": "pass", "states": 3, "transitions": 3,' '"violations": [], "inconclusive": []'

# A property that cannot be worked out does not hold.
echo 'property { Assertion { P: 2 / a.n >= 0; } }' >m.property
verify 1 m.rebeca m.property
says 'violation of P (division)'

model 'n++; self.initial();'
verify 3 --time 20ms m.rebeca
says 'inconclusive: ' 'raise --time' 'not known'
verify 3 --max-memory 2M --json m.rebeca
says '"verdict": "inconclusive"' 'raise --max-memory'
model 'again();' 'void again() { again(); }'
verify 3 m.rebeca
says 'it loops or recurses too long'
model 'while (true) new A():();'
verify 3 m.rebeca
says 'there are too many rebecs'
