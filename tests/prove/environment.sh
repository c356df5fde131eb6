#!/bin/sh
# The environment has every kind of actor and string, and a part is held to its specs in the whole.
. "$(dirname "$0")/helpers.sh"

# model MEMBERS [DECLARATIONS]: a class G, whose specs will forbid `bad`.
model() {
  echo "interface A { msgsrv bad(); } interface B { msgsrv b(); } interface C { msgsrv c(); }
    reactiveclass G(4) { knownrebecs { A a; } $1 } ${2-}" >m.rebeca
}
mute='{ on emit _.bad() { require false } }'
echo "spec Mute for component G $mute" >component.vd
echo "spec Mute for G $mute" >class.vd

# Each line is MEMBERS#DECLARATIONS, and some environment makes it send `bad`.
while IFS='#' read -r members declarations; do
  model "$members" "$declarations"
  for spec in component.vd class.vd; do
    proves 1 --messages 1 m.rebeca "$spec" </dev/null
    says 'violation of Mute'
  done
done <<'END'
msgsrv go(A x) { if (x instanceof A && x instanceof B) x.bad(); }
msgsrv go(B x) { ReactiveClass any = x; if (any == a) a.bad(); }
msgsrv go() { sender.b(); sender.bad(); }
msgsrv go() { ((B) sender).b(); ((A) sender).bad(); }
msgsrv go(ReactiveClass x) { ((A) x).bad(); }
msgsrv go(B boss) { if (sender == boss) a.bad(); }
msgsrv go(P x) { if (x instanceof B) a.bad(); }#abstract reactiveclass P { msgsrv p(); }
msgsrv go(D x) { if (x instanceof B) a.bad(); }#interface D { msgsrv c(int n); }
msgsrv go(C x) { if (x instanceof Q) a.bad(); }#reactiveclass P implements C(1) { msgsrv c() {} } reactiveclass Q implements C(1) { msgsrv c() {} }
statevars { ReactiveClass p; } G() { p = sender; } msgsrv go() { if (p != self) a.bad(); }
statevars { boolean same; } G(int x, int y) { same = x == y; } msgsrv go() { if (same) a.bad(); }
msgsrv go(String s) { if (s != "a" && s != "b" && s != "c" && s == "d") a.bad(); }
msgsrv go(String s) { if (s != "" && s != "string1") a.bad(); }
END

# A proof covers any choice of interfaces, though a search has only some.
model 'msgsrv go(A x) { if (x instanceof A && x instanceof B && !(x instanceof C)) x.bad(); }'
proves 3 --messages 1 m.rebeca class.vd

model 'statevars { A p; } G() { p = (A) sender; } msgsrv go(B x) { if (x != null && !(x instanceof B)) p.bad(); }'
proves 0 m.rebeca class.vd
proves 0 --messages 1 m.rebeca component.vd

# The actors of many interfaces leave names for the members.
model 'msgsrv go() { K k = new K():(); k.pass(sender); }' \
  "reactiveclass K(1) { msgsrv pass(ReactiveClass x) { x.bad(); } } $(seq -f 'interface Spare%g {}' 80)"
proves 1 --messages 1 --data 1 m.rebeca component.vd

model 'msgsrv go(int[5] row) {}'
proves 0 --messages 1 --data 1..4 m.rebeca component.vd
says 'a sample of the arguments'
proves 0 --messages 1 --data 1..3 m.rebeca component.vd
says 'data 1, 2, 3'
! grep -q sample "$transcript" || fail 'all combinations are tried'

# A search with no bound on the messages gets further than those with one.
model 'statevars { int n; } msgsrv down() { if (n > 0) n--; } msgsrv up() { if (++n == 300) a.bad(); }'
proves 1 --data 1 --waiting 1 m.rebeca component.vd

# The whole gives its part a number that the part was not checked with.
model 'msgsrv go(int n) { K k = new K(a):(); k.pass(n * 100); }' \
  'reactiveclass K(1) { knownrebecs { A a; } msgsrv pass(int n) { if (n > 2) a.bad(); } }'
any='spec Any for component G { on react go(_) {} }'
for part in "for component K $mute" "inside K $mute" \
  'for component K { state Calm { on emit _.bad() -> Sorry }; state Sorry pending {} }'; do
  echo "$any; spec Part $part" >whole.vd
  proves 1 --messages 1 --data 1 m.rebeca whole.vd
  says '[K] Part: FAILS' '[G] Any: not known' 'sends g.go(1)'
done
echo "$any; spec Part inside K { on react pass(n) { require n != 100; assume n < 50 } }" >whole.vd
proves 1 --messages 1 --data 1 m.rebeca whole.vd
says '[K] Part: checked' '[G] Any: FAILS'

# Specs stand for code only if they can do all that it does.
model 'msgsrv go(int n) { K k = new K(a):(); k.pass(n); } msgsrv back() {}' \
  'reactiveclass K(1) { knownrebecs { A a; } statevars { ReactiveClass p; } K() { p = sender; }
    msgsrv pass(int n) { if (n == 7 && p instanceof G) ((G) p).back(); } }'
echo "$any; spec Part for K { on react pass(_) {} }
  spec Calm for G { on react back() { assume false } }" >whole.vd
proves 0 --messages 1 --data 1 m.rebeca whole.vd
says 'the class specs alone are too weak'

model 'msgsrv go(int n) { K k = new K(a):(); k.pass(n); }' \
  'reactiveclass K(1) { knownrebecs { A a; } msgsrv pass(int n) { for (int i = 0; i < 8; i++) a.bad(); } }'
echo "$any; spec Part for K { on react pass(_) {} }" >whole.vd
proves 0 --messages 1 --data 1 m.rebeca whole.vd
says 'Part: proved' 'Any: checked within bounds, from the code'

model 'msgsrv go(int n) { W w = new W():(); K k = new K(w):(); k.pass(n); }' \
  'reactiveclass K(1) { knownrebecs { W w; } msgsrv pass(int n) { W own = new W():(); own.ask(w); } }
  reactiveclass W(1) { statevars { ReactiveClass p; } msgsrv ask(W w) { w.tell(); } msgsrv tell() { p = sender; } }'
echo "$any; spec Part for component K { on react pass(_) {} }" >whole.vd
proves 0 --messages 1 --data 1 m.rebeca whole.vd
says 'Any: checked within bounds, from the code'

# A proof says where it has not ruled out the monitor's overflow.
model 'msgsrv go(int n) {}'
echo 'spec Sums for G { var total = 0; on react go(n) { total += n } }' >sums.vd
proves 0 m.rebeca sums.vd
says 'overflow is not ruled out, as at sums.vd:1:'
echo 'spec Sums for G { var total = 0; on react go(n) { total = max(total % 7, n * n) } }' >sums.vd
proves 0 m.rebeca sums.vd
! grep -q overflow "$transcript" || fail 'nothing there can overflow'
