#!/bin/sh
# Numbers, collections and loops mean to the proof of a class what they mean to a run.
. "$(dirname "$0")/classes_helpers.sh"

# computes EXPRESSION CONDITION: of `n`, `k` and `b` in the model, and of those and `v` in the spec.
computes() {
  class "msgsrv go(int n, int k, byte b) { peer.put($1); }"
  holds "state Idle { on react go(n, k, b) -> Busy(n, k, b) }
         state Busy(n: int, k: int, b: int) pending { on emit _.put(v) { require $2 } -> Idle }"
}

computes 'n + 1' 'v == (n == 2147483647 ? -2147483648 : n + 1)'
computes '-n' 'v == (n == -2147483648 ? n : -n)'
computes '(byte) n' 'v in -128..127 && (v - n) % 256 == 0 && (n != 200 || v == -56)'
computes 'n / 4' '(n != -7 || v == -1) && (n != 7 || v == 1)'
computes 'n % -4' '(n != -7 || v == -3) && (n != 7 || v == 3)'
computes 'n / -1' 'n != -2147483648 || v == n'
computes 'n >> 1' 'n != -3 || v == -2'
computes 'n >>> 28' 'v in 0..15 && (n != -1 || v == 15)'
computes '1 << k' '(k != 33 || v == 2) && (k != 31 || v == -2147483648)'
computes '(n & 6) | -128' 'n != -3 || v == -124'
computes 'n ^ b' 'n != 1000 || b != -3 || v == -1003'
computes 'compute(n, k) - compute(n, k)' 'v == 0'
computes 'compute(n, k)' 'v == compute(n, k)'
fails 'on emit _.put(v) { require v == compute(0, 0) }'

class 'statevars { int count; } msgsrv go() { count++; }'
unknown 'invariant self.count >= 0' 'possible violation of S (invariant)' 'self.count = 2147483647'
class 'msgsrv go(int n, int k) { peer.put(n & k); }'
unknown 'on emit _.put(v) { require v >= 0 }' 'model.rebeca:1:' 'a bitwise operator needs'
class 'msgsrv go(double d) { if (d > 1.5) peer.put(1); }'
unknown 'on emit _.put(v) { require v == 1 }' 'floats can be stored'
class 'statevars { String word; } msgsrv go(String s) { if (s == "a") word = s; }'
holds 'invariant self.word == "" || self.word == "a"'
fails 'invariant self.word == ""'

class 'statevars { int[3] seen; } msgsrv go(int n) { if (n >= 0 && n < 3) seen[n] = n; }'
holds 'invariant forall i in 0..2: self.seen[i] == 0 || self.seen[i] == i'
fails 'invariant !(2 in self.seen)'

class 'msgsrv go(byte n) { int s = 0; for (int i = 0; i < n; i++) s += 2; peer.put(s); }'
holds 'var last = 0
       on react go(n) { assume n in 0..10; last = n }
       on emit _.put(v) { require v == 2 * last }'
unknown 'on emit _.put(v) { require v >= 0 }' 'is not known to end within 64 rounds'
class 'int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); } msgsrv go(int n) { peer.put(sum(n)); }'
holds 'on react go(n) { assume n in 0..5 }
       on emit _.put(v) { require v <= 15 }'

class 'msgsrv go(int n) { peer.put(n); peer.put(n); }'
holds 'var owed: bag<int>
       on react go(n) { owed += n; owed += n }
       on emit _.put(v) { take owed[v] }
       eventually empty owed'
fails 'var owed: set<int>
       on react go(n) { owed += n; owed += n }
       on emit _.put(v) { take owed[v] }' '(take)'
holds 'var owed: map<int, bag<(Peer, int)>>
       on react go(n) { owed[n] += (peer, n); owed[n] += (peer, n) }
       on emit p.put(v) { take owed[v][p, v] }
       eventually empty owed'

class 'statevars { int top; } msgsrv go(int n) { if (n > top) top = n; }'
holds 'var seen: set<int>
       on react go(n) { seen += n }
       invariant forall x in seen: x <= self.top'
fails 'var seen: set<int>
       on react go(n) { seen += n }
       invariant forall x in seen: x >= self.top'
holds 'var seen: map<int, int> default 0
       on react go(n) { seen[n] += 1 }
       invariant forall x in seen: seen[x] > 0 && exists y in seen: y >= x && y <= self.top'

class 'statevars { int held; boolean is_full; }
       msgsrv go(int n) { if (is_full) peer.put(held); held = n; is_full = true; }'
holds 'var line: queue<int>
       on react go(n) { line += n }
       on emit _.put(v) { require v == line.first; take line.first }
       invariant size(line) == (self.is_full ? 1 : 0) && (!self.is_full || line.first == self.held)'
fails 'var line: queue<int>
       on react go(n) { line += n }
       on emit _.put(v) { require v == line.last; take line.first }'

class 'msgsrv go(int n) { peer.put(n); }'
fails 'spec S for A { on react go(n) { require One(n) == One(1) } }; record One { n: int }'
holds 'spec S for A { on react go(n) { require One(n) != One(n + 1) } }; record One { n: int }'
fails 'on react go(n) {
         var m: map<int, int>
         m[1] = 0
         require 1 in (n == 1 ? m | m : {2})
       }'

holds 'on react go(n) { require n * n >= 0 }'
fails 'on react go(n) { require (n + 1) << 62 >= 0 || n < 0 }' '(overflow)'
fails 'on react go(n) { require sum i in 1..2: (n << 62) != 1 }' '(overflow)'
holds 'on react go(n) { assume n in 0..1; require n << 62 >= 0 }'

class 'statevars { String word; } msgsrv go() { word = "\xc3" + "\xa9"; }'
fails 'invariant self.word != "é"'
holds 'invariant self.word == "" || self.word == "é"'
class 'statevars { String word; } msgsrv go() { word = "a\0b"; }'
judge 2 'invariant self.word != "a"' 'model.rebeca:1:' 'a String cannot hold a zero byte'
