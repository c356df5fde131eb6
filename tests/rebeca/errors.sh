#!/bin/sh
# A model or a property that is refused gets its place and its cause.
# shellcheck source=tests/rebeca/helpers.sh
. "$(dirname "$0")/helpers.sh"

# Each line of the input is TEXT#MESSAGE. The command that is given saves TEXT.
refuses() {
  while IFS='#' read -r source message; do
    "$1" "$source"
    [ -f m.property ] || echo 'property {}' >m.property
    verify 2 m.rebeca m.property
    says "$message"
  done
}

whole() { printf '%s\n' "$1" >m.rebeca; }
property() { printf 'property { %s }\n' "$1" >m.property; }

refuses model <<'END'
int count; coumt = 1;#m.rebeca:2:12: error: there is no variable named `coumt` here
n = true;#2:5: error: expected `int`, but this is `boolean`
n = 1.5;#add a cast
n = (int) (1.5 % 2);#this operator does not take `double` and `int`
byte b = 128;#128 does not fit in `byte`
n = 2147483648;#this number does not fit in `int`
n = 1_;#this number is malformed
n = 0x;#this number is malformed
self.initail();#A has no method named `initail`
self.initial(1);#`initial` takes 0 arguments, and not 1
n = self.initial();#this has no value
break;#this is not in a loop or a switch
return 1;#`initial` returns no value
int i; int i;#there is already a variable named `i`
switch (n) { case 1: case 2 - 1: }#2:27: error: the switch has this case already
int[n] row;#this must be a constant
A other; n = other.n;#a rebec can read only its own variables
String s = "a" + n;#2:18: error: `+` joins only constants into a String
String s = "a" + 0.5;#joins a String only to a String, an integer or a boolean
String s = "a" - "b";#a String can only be
n = 1#expected `;`
self.initial() after(1);#this is Timed Rebeca
delay(1);#this is Timed Rebeca
n = ?(0.5: 1, 0.5: 2);#this is Probabilistic Rebeca
END

refuses whole <<'END'
reactiveclass A(1) {}#the model has no `main`
reactiveclass A {} main {}#the length of its queue
reactiveclass A(1) { knownrebecs { Bee b; } } main {}#1:36: error: there is no class or type named `Bee`
reactiveclass A(1) { knownrebecs { A b; } } main { A a():(); }#`A` takes 1 known rebec, and not 0
reactiveclass A extends A(1) {} main {}#`A` inherits from itself
interface I { msgsrv m(); } reactiveclass A implements I(1) {} main {}#has no body for `m`
interface I { msgsrv m(); } reactiveclass A implements I(1) { void m() {} } main {}#differs from the `m` of `I`
reactiveclass A(1) { int m() {} } reactiveclass B extends A(1) { void m() {} } main {}#differs from the `m` of `A`
abstract reactiveclass A {} main { A a():(); }#`A` is abstract
reactiveclass A(1) { void f() {} } reactiveclass B(1) { B(A a) { a.f(); } } main {}#`f` is no message server
reactiveclass A(1) { msgsrv m() {} } reactiveclass B extends A(1) { B() { super.m(); } } main {}#`super` reaches only
abstract reactiveclass A { abstract int f(); } reactiveclass B extends A(1) { int f() { return super.f(); } } main {}#`super` reaches only
reactiveclass A(1) { A(int n) {} msgsrv m() {} } main { A a():(a.m()); }#a message can be sent only in a class
env int N = 1 / 0; main {}#1:13: error:
reactiveclass A(1) { @priority(1) msgsrv m() {} } main {}#this is Timed Rebeca
physicalclass Pot { mode Hot { inv(true) { heat' = 1; } } }#1:1: error: this is Hybrid Rebeca
feature FAST; reactiveclass A(1) { A() { self.m() after(1); } }#this is Featured Rebeca
END

model ''
refuses property <<'END'
Assertion { P: a.m == 0; }#m.property:1:29: error: A has no variable named `m`
Assertion { P: a.n; }#expected `boolean`, but this is `int`
define { p = (int[a.n]) 1; }#1:30: error: this must be a constant
Assertion { P: true; P: true; }#`P`
Assertion { P: a.n++ == 0; }#this is no variable that can be assigned
LTL { P: G(a.n == 0) == true; }#a temporal formula goes only with
Assertion { P: a.initial(); }#a message can be sent only in a class
LTL { P: G a.n == 0; }#1:21: error: a temporal operator is written as a call: `G(p)`
LTL { P: G(F !true); }#written as a call: `F(p)`
LTL { P: a.n == 0 U true; }#1:30: error: a temporal operator is written as a call: `U(p, q)`
LTL { P: G((true) W false); }#written as a call: `W(p, q)`
define { p = F(a.n == 0); }#`F` is a temporal operator, which only the `LTL` section takes
Assertion { P: G(true); }#only the `LTL` section takes
TCTL { }#this is Timed Rebeca
CTL { }#expected `define`, `Assertion` or `LTL`
END

# A statement that does nothing is legal, and gets one warning however many classes inherit it.
model 'n == 1; n++; for (n = 0; n < 1; n + 1) break;'
echo 'reactiveclass B extends A(1) {} env int SIZE = 1;' >>m.rebeca
verify 0 --allow deadlock m.rebeca
says 'm.rebeca:2:1: warning: this has no effect' 'm.rebeca:2:33: warning'
[ "$(grep -c warning: output)" -eq 2 ] || fail 'two statements are idle'

verify 2 -D SIZES=1 m.rebeca
says 'constant named' SIZES 'did you mean'
verify 2 -D SIZE m.rebeca
says '-D takes NAME=VALUE'
verify 2 missing.rebeca
says 'missing.rebeca'
printf 'main\000' >m.rebeca
verify 2 m.rebeca
says 'so it is binary or UTF-16, and not text in UTF-8'
