#!/bin/sh
# Fields and variables get their values from types, guards, offers and -D.
# shellcheck source=tests/network/helpers.sh
. "$(dirname "$0")/helpers.sh"

echo 'event put(amount: int); spec P { on ?put(n) }' >m.vd
for definition in amount=1..2 put.amount=1,2 n=1..2 P.n=1..2 'int={1,2}'; do
  graph '0 put(1) 0; 0 put(2) 0;' m.vd -D "$definition"
done
graph '0 put(7) 0;' m.vd -D int=1..2 -D put.amount=7

# Each line is GUARD#VALUES, where none means that the field needs a domain.
while IFS='#' read -r guard values; do
  echo "event e(n: int); spec P(id: int) { var k: 1..2 = 2; on !e(n) if $guard }" >m.vd
  if [ -n "$values" ]; then
    graph "$(echo "$values" | sed 's/[-0-9][0-9]*/0 e(&) 0;/g')" m.vd -D id=5
  else
    verify 2 m.vd -D id=5
    says "\`n\` is \`int\`, which has no finite domain"
  fi
done <<'END'
n == id#5
n == k * id#10
n >= -1 && n + k < 3#-1 0
n == 1 || n == 4#1 4
n in {2, 3}#2 3
n in k..3#2 3
3 > n && id - n <= 4#1 2
n == 9223372036854775807#9223372036854775807
n > 0#
n - 1 <= 5#
n != 1#
END

# An input takes what is offered, but only if an offer meets it.
printf '%s\n' 'event e(n: int); spec P { on !e(3) }; spec Q { on ?e(n) }' \
  'network Met { P; Q }; network Apart { P hide e; Q }; spec Both { on !e(3); on ?e(n) }' >m.vd
graph '0 e(3) 0;' m.vd:Met
for name in Apart Both; do
  verify 2 m.vd $name
  says '-D n=1..3'
done

cat >m.vd <<'END'
enum Colour { Red, Green }
record Item { colour: Colour, n: int }
event add(item: Item); event batch(items: list<bool>); event say(word: string); event weigh(kilos: float)
spec Adds { on !add(i) if i.colour == Green }
spec Batches { on !batch(l) if size(l) == 0 || l[0] }
spec Says { on !say(w) if w == "a, (b"; on !say("c") }
spec Weighs { on !weigh(f) if f < 2 }
END
graph '0 add(Item(colour: Green, n: 4)) 0;' m.vd:Adds -D Item.n=4
graph '0 batch([]) 0; 0 batch([true]) 0;' m.vd:Batches -D items=0..1
graph '0 weigh(1.5) 0;' m.vd:Weighs -D kilos=1.5,3
graph "0 say('a, (b') 0; 0 say('c') 0;" m.vd:Says

# A string comes back from a file as it was.
mv output says.aut
run 0 compare m.vd:Says says.aut --by strong
printf '%s\n' 'event say(word: string); property P = <say("a, (b")> true' \
  'abstraction A { state S { on say("a, (b") -> T } accept T }' >says.vd
verify 0 says.aut says.vd

cat >m.vd <<'END'
event up(k: 1..1)
spec Count { var n = 0; on !up { n += 1 } }
spec Steps { state Zero { on !up -> At(1) } state At(n: int) { on !up -> At(n + 1) } }
spec Table { var n: map<int, int> default 0; on !up(k) { n[k] += 1 } }
spec Heap { var n: bag<int>; on !up(k) { n += k } }
spec Few { var n = 0; on !up { n = (n + 1) % 3 } }
spec Brake { var left: 0..2 = 2; on ?up if left > 0 { left -= 1 } }
network Held { Count; Brake }
END
for name in Count Steps Table Heap; do
  verify 2 m.vd $name
  says "\`n\` of $name has no finite domain"
  verify 0 m.vd $name -D $name.n=0..2
  says "3 states, 2 transitions; steps that take \`n\` of $name out of its domain are left out"
done
verify 0 m.vd Few
verify 0 m.vd Held --allow deadlock --compositional
says 'endless by itself  Count' '3 states, 2 transitions'

printf '%s\n' 'actor Till(opening: int) { ring(n: int) }' 'network Two { Rings; Rings }' \
  'spec Rings for Till { on react ring(n) if n == opening }' >m.vd
graph '0 Till1.ring(4) 0; 0 Till2.ring(4) 0;' m.vd -D opening=4

# A guard fails at a value that it would go on to refuse.
while read -r status guard; do
  printf '%s\n' 'event a(n: 0..3)' 'spec P { var two: 0..3 = 2; var seen: map<int, 0..1>' \
    "on !a(n) if $guard }" >m.vd
  verify "$status" m.vd --allow deadlock
done <<'END'
1 10 / n > 1 && n >= 1
1 10 % n == 0 && n == two
1 (n < 2 && 10 / n > 1) && n > 0
1 n + [0, 1][n] <= 1
1 seen[n] == 0 && n > 3 || n == 9
1 (8 >> n - 1) > 0 && n > 0
1 n * 4611686018427387904 >= 0 && n < 2
1 n + 9223372036854775805 > 0 && n == two
1 -9223372036854775807 - n < 0 && n <= 1
1 abs(-9223372036854775806 - n) > 0 && n <= 1
1 (sum i in 1..n: 4611686018427387904) >= 0 && n <= 1
1 (n + 4611686018427387904) * 9223372036854775807 * 8 > 0 && n < 2
0 n < 2 && n * 4611686018427387904 >= 0
0 n >= 1 && 10 / n > 1
0 n == two && 10 % n == 0
END
