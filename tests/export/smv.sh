#!/bin/sh
# smv.sh VEDETTE: what can be seen of the export to SMV without NuSMV.
# shellcheck source=../common.sh
. "$(dirname "$0")/../common.sh"
vedette=$(realpath "$1")
cd "$scratch"

# translate BODY [ARGUMENT...]. The names are keywords of SMV.
translate() {
  printf 'reactiveclass MODULE(2) {\n  statevars { int next; byte esac; }\n  %s\n}\n' "$1" >m.rebeca
  echo 'main { MODULE init():(); }' >>m.rebeca
  shift
  status=0
  "$vedette" export m.rebeca "$@" --to smv >out 2>error || status=$?
  cat m.rebeca out error >"$transcript"
}

# has TEXT, where each $ is written as a dot.
has() {
  tr '$' . <out | grep -qF -e "$1" || fail "expected: $1"
}

# steps STATEMENTS [ARGUMENT...]: a model that does those for ever.
steps() {
  body="MODULE() { self.m(); } msgsrv m() { $1 self.m(); }"
  shift
  translate "$body" "$@"
  [ "$status" = 0 ] || fail "expected a translation"
}

# refuses PATTERN BODY [ARGUMENT...]
refuses() {
  pattern=$1
  body="MODULE() { self.m(); } $2"
  shift 2
  translate "$body" "$@"
  if [ "$status" != 2 ] || [ -s out ] || ! grep -q "$pattern" error; then
    fail "expected status 2, no output and: $pattern"
  fi
}

# A number has the bits that it needs.
steps 'next = (next + 1) % 5;'
has 'VAR init.next : unsigned word[3];'
has 'DEFINE init.esac := 0ud1_0;'
has 'JUSTICE scheduled = init# | init#idle'
has 'INVARSPEC NAME no_deadlock'
steps 'if (next < 20) next++; esac++;'
has 'VAR init.next : unsigned word[5];'
has 'VAR init.esac : signed word[8];'
steps 'next++;'
has 'VAR init.next : signed word[32];'

# Loops are unrolled, and constants wrap.
steps 'int sum = 2147483647; for (int i = 0; i < 4; i++) sum += i; next = sum >>> 29;'
has '? 0ud3_4 : init.next)'
steps 'next = ?(1, 2, 3);'
has 'choice1 : unsigned word[2];'

# Each server sends the next one's message, for longer than a cell may grow by steps.
translate "MODULE() { self.m0(); } $(seq 0 199 | awk '{ printf "msgsrv m%d() { next = %d; self.m%d(); } ", $1, $1, ($1 + 1) % 200 }')"
has 'm199#200};'
has '_199 : '

# A number goes backwards round a ring, and each rebec hears from only one.
awk 'BEGIN {
  print "reactiveclass Node(1) { knownrebecs { Node next; } statevars { int seen; }"
  print "Node(boolean first) { if (first) self.pass(5); } msgsrv pass(int n) { seen = n; next.pass(n); } }"
  print "main { Node r0(r999):(true);"
  for (i = 1; i < 1000; i++) printf "Node r%d(r%d):(false);\n", i, i - 1
  print "}" }' >ring.rebeca
"$vedette" export ring.rebeca --to smv >out
has 'VAR r1.seen : unsigned word[3];'
has 'VAR r500#1#sender : {none, r501#};'

# Two messages fit in the queue, but not beside the one that is served.
steps 'self.m();' --allow deadlock
! grep -q no_deadlock out || fail "deadlock is allowed"
mv out freed
steps 'self.m();' --allow deadlock --keep-slot
! cmp -s out freed || fail "--keep-slot changes nothing"

echo 'property { Assertion { case: init.next < 9; } LTL { G: G(F(init.next == 1)); } }' >m.property
steps 'next = 1 - next;' m.property
has 'INVARSPEC NAME case#assertion := failed | case#holds'
has 'LTLSPEC NAME G#ltl := (G (F atom1))'

refuses '^m.rebeca:3:39: error: .*new' 'msgsrv m() { new MODULE():(); }'
refuses '^m.rebeca:3:.*float' 'msgsrv m() { next = (int) (next * 0.5); }'
refuses '^m.rebeca:3:.*float' 'msgsrv m() {} msgsrv n(double d) {}'
refuses '^m.rebeca:3:31: .*recursion' 'void f() { f(); } msgsrv m() { f(); }'
refuses '^m.rebeca:3:39: .*loop' 'msgsrv m() { while (?(true, false)) esac = 1; }'
refuses 'to its declared size' 'msgsrv m() {}' --allow overflow
