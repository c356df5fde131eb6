#!/bin/sh
# A proof of a class sees the events that a monitor sees, and assumes only what every turn keeps.
. "$(dirname "$0")/classes_helpers.sh"

# A field is as it was born only if no turn changes it, even by way of another.
class 'statevars { int a, b, c; } A(int n) { a = n; } msgsrv go() { peer.put(a); c = b; b = 1; }'
holds 'on emit p.put(v) { require p == peer && v == n }'
class 'statevars { int a, b, c; } msgsrv go() { peer.put(c); c = b; b = 1; }'
fails 'on emit _.put(v) { require v == 0 }'
class 'statevars { int a; } A() { a = -1; }'
fails 'invariant self.a >= 0'

class 'statevars { int a; } msgsrv initial(int n) { a = n; } msgsrv go() { peer.put(a); }'
holds 'on emit _.put(v) { require v == n }'
class 'statevars { int a; } msgsrv initial(int n) { a = n; } msgsrv go() { peer.put(a); self.initial(7); }'
fails 'on emit _.put(v) { require v == n }'

class 'statevars { boolean is_open; }
       boolean go_disabled() { return !is_open; } msgsrv go() { peer.put(1); } msgsrv open() { is_open = true; }'
holds 'var was_opened = false
       on react open() { was_opened = true }
       on emit _.put(_) { require was_opened }
       invariant self.is_open == was_opened'

class 'msgsrv go(int n) { if (n != 1) peer.put(n); } msgsrv stop() {}'
turn='state Idle { on react go(_) -> Busy }
      state Busy pending { on emit _.put(_) -> Idle }'
fails "$turn"
holds 'state Idle { on react go(n) if n != 1 -> Busy
                    otherwise ignore }
       state Busy pending { on emit _.put(_) -> Over }
       state Over final'
fails 'on react go(_) {}
       otherwise reject' 'react stop'
fails 'var others = 0
       on react go(_) {}
       otherwise { others += 1 }
       invariant others <= 2'
fails 'var owed: set<int>
       state Open { on react go(n) { owed += n }
                    on react stop() -> Over }
       state Over final
       eventually empty owed' '(obligation)'
judge 0 'var owed: set<int>
         on react go(n) { owed += n }
         on done { owed = {} }
         eventually empty owed' 'pass: 1 proved for all runs'
fails 'var owed: set<int>
       on react go(n) { owed += n }
       on emit _.put(n) { take owed[n] }
       eventually empty owed' '(obligation)'

holds 'spec S for A each (n: int) {
         state Idle { on react go(n) if n != 1 -> Busy
                      otherwise ignore }
         state Busy pending { on emit _.put(n) -> Idle }
       }'
fails 'spec S for A each (n: int) {
         var count = 0
         on emit _.put(n) { count += 1; require count < 2 }
       }'

class 'msgsrv go() { self.again(); } msgsrv again() {}'
holds 'var count = 0
       on arrive again() { count += 1 }
       invariant count >= 0'
fails 'var count = 0
       on arrive again() { count += 1 }
       invariant count < 2'
fails 'var is_busy = false
       on react go() { is_busy = true }
       on arrive again() { require !is_busy }
       on done { is_busy = false }'

unknown 'var is_born = false
         on done { is_born = true }
         on arrive go() { require is_born }' 'when go arrives at A'
class 'A() { peer.put(1); Kid kid = new Kid():(); }' \
  'reactiveclass P implements Peer(1) { msgsrv put(int n) {} msgsrv meet(Kid kid) {} } main { P p():(); A a(p):(); }'
unknown 'var has_sent = false
         on emit _.put(_) { has_sent = true }
         on create _: Kid { require has_sent }' 'can reorder'

once='on emit _.meet(fresh k) {}'
class 'msgsrv go() { Kid kid = new Kid():(); kid.poke(); peer.meet(kid); }'
holds "$once"
fails 'spec S for A each (k: Kid) { on create k: Kid { require false } }'
class 'msgsrv go() { Kid kid = new Kid():(); peer.meet(kid); peer.meet(kid); }'
fails "$once" '(fresh)'
class 'msgsrv go() { Kid kid = new Kid():(); Loud loud = new Loud(peer, kid):(); peer.meet(kid); }' \
  'reactiveclass Loud(1) { knownrebecs { Peer peer; Kid kid; } Loud() { peer.meet(kid); } }'
fails "$once" '(fresh)'

# The environment's actors need be of no class in the model, and one may have two interfaces.
class 'msgsrv go() { ((Peer) sender).put(1); }'
fails 'on emit _.put(v) { require v == 2 }'
class 'msgsrv go(Other other) { ReactiveClass any = other; if (any == peer) peer.put(1); }' \
  'interface Other { msgsrv nudge(); }'
fails 'on emit _.put(_) { require false }'
unknown 'on react go(o) { require o != null }' 'o = null'

any='on react go(_) {}'
class 'statevars { Kid kid; } msgsrv go(int n) { kid.poke(); }'
fails "$any" '(null)'
class 'msgsrv go(int n) { self.relay(peer, null); } msgsrv relay(Peer to, Kid kid) { to.put(1); }'
holds "$any"
class 'msgsrv go(int n) { self.relay(peer, null); } msgsrv relay(Peer to, Kid kid) { kid.poke(); }'
fails "$any" '(null)'
class 'statevars { A twin; } msgsrv go(int n) { if (twin != null) twin.relay(null); twin = self; }
       msgsrv relay(Kid kid) { kid.poke(); }'
fails "$any" '(null)'
class 'msgsrv go(int n) { peer.put(6 / n); }'
fails "$any" '(division)'
class 'msgsrv go(int n) { assertion(n != 2); }'
fails "$any" '(assertion)'

# What is assumed later does not excuse a failure.
class 'msgsrv go(int n) { peer.put(n); }'
fails 'on react go(n) { require n > 0 }
       on emit _.put(n) { assume n > 0 }'
fails 'on react go(n) { let k = 6 / n; assume n != 0 }' '(division)'

# A constraint that fails a cast lets the message through, whatever it would have done after that.
cast='boolean go_disabled(int n, Peer to) { Kid kid = (Kid) to; return 6 / (n | 1) > 6; }'
class "$cast msgsrv go(int n, Peer to) { assertion(to == null || to instanceof Kid); }"
fails "on react go {}" '(assertion)'
class "$cast msgsrv go(int n, Peer to) {}"
holds "on react go {}"
