#!/bin/sh
# abstractions.sh VEDETTE STUDIES: --component and --reduce.
# shellcheck source=tests/rebeca/helpers.sh
. "$(dirname "$0")/helpers.sh"

# A reduced search gives each claim the same verdict, with bounded queues and without.
for pair in philosophers-2:philosophers-2 philosophers-3:philosophers-3 trains:trains \
  philosophers-2:philosophers-starvation philosophers-faulty:philosophers-2 trains-faulty:trains \
  readers:readers readers-faulty:readers; do
  for options in --threads=2 --allow=overflow; do
    set -- verify "$studies/${pair%:*}.rebeca" "$studies/${pair#*:}.property" $options
    "$vedette" "$@" | grep -E ' (holds|FAILS|not known)$' >whole
    "$vedette" "$@" --reduce | grep -E ' (holds|FAILS|not known)$' >reduced
    diff whole reduced >output || fail "--reduce changes the verdicts of $pair"
  done
done

# Only the order in which both senders go first overflows the sink.
cat >m.rebeca <<'END'
reactiveclass Sink(1) { statevars { int last; } msgsrv take(int n) { last = n; } }
reactiveclass Source(1) {
  knownrebecs { Sink sink; }
  statevars { int id; }
  Source(int n) { id = n; self.go(); }
  msgsrv go() { sink.take(id); }
}
main { Sink sink():(); Source one(sink):(1); Source two(sink):(2); }
END
verify 1 m.rebeca --reduce --allow deadlock
fails_only no overflow

# The environment sends what its code could, at any time or never.
echo 'property { Assertion { Small: sink.last <= 2; } }' >m.property
verify 0 m.rebeca m.property --component sink
says '3 states, 6 transitions'
echo 'property { LTL { Hears: F(sink.last > 0); } }' >m.property
verify 3 m.rebeca m.property --component sink
says 'possible violation of Hears' 'may not allow'
verify 0 m.rebeca m.property --component sink,one
verify 3 m.rebeca m.property --component sink --json
tr -d ' \n' <output | grep -qF '"violations":[],"possible_violations":[{' || fail 'in the JSON'

verify 2 m.rebeca m.property --component one
says 'm.property:1:' 'outside the component'
verify 2 m.rebeca --component sink,three
says 'no rebec named' three
verify 2 m.rebeca --component sink --reduce
echo 'property { LTL { Soon: X(sink.last == 0); } }' >m.property
verify 2 m.rebeca m.property --reduce
says 'm.property:1:' 'does not work with X'
sed -i 's/sink.take(id);/sink.take(id); id++;/' m.rebeca
verify 2 m.rebeca --component sink
says 'm.rebeca:6:' 'more than 4096 values'

# A formula that cannot be evaluated has no verdict.
echo 'property { LTL { Odd: G(!(1 / sink.last == 7)); } }' >m.property
verify 3 m.rebeca m.property --allow deadlock,overflow
says 'divides by zero'
