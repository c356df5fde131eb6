#!/bin/sh
# What stands for the parts of a component, what its environment may do, and what is not known.
. "$(dirname "$0")/helpers.sh"

cat >relay.rebeca <<'END'
interface Sink { msgsrv out(int n); }
reactiveclass Front(2) {
  knownrebecs { Sink sink; }
  statevars { Back back; }
  Front() { back = new Back(sink):(); }
  msgsrv put(int n) { back.pass(n); }
}
reactiveclass Back(2) {
  knownrebecs { Sink sink; }
  msgsrv pass(int n) { sink.out(n); }
}
END
echoes() {
  echo "spec Echoes$1 for component $1 {
    var owed: bag<int>
    on react $2(n) { ${3:-} owed += n }
    on emit _.out(n) { take owed[n] }
    eventually empty owed
  }"
}

{ echoes Front put && echoes Back pass; } >relay.vd
proves 0 --messages 3 relay.rebeca relay.vd
says '[Front] EchoesFront: checked within bounds, from the specs of [Back]' 'Front: no spec'

# The code is right, but the subcomponent's spec does not say enough.
{
  echoes Front put
  echo 'spec Counts for component Back {
    var owed = 0
    on react pass(_) { owed += 1 }
    on emit _.out(_) { require owed > 0; owed -= 1 }
  }'
} >relay.vd
proves 3 --messages 2 relay.rebeca relay.vd
says 'does not follow from the specs of its subcomponents' 'possible violation' ', by its specs, sends'

# A part's assumption is a demand on the whole, unless the whole assumes it too.
{ echoes Front put && echoes Back pass 'assume n > 0;'; } >relay.vd
proves 1 --messages 2 relay.rebeca relay.vd
says 'violation of EchoesBack (assume)' '[Front] EchoesFront: FAILS' '[Back] EchoesBack: checked'
{ echoes Front put 'assume n > 1;' && echoes Back pass 'assume n > 0;'; } >relay.vd
proves 0 --messages 2 relay.rebeca relay.vd

# Assumptions that leave nothing to check are no pass.
echoes Back pass 'assume n > 5;' >relay.vd
proves 3 --data 1,2 relay.rebeca relay.vd
says 'the assumptions let nothing happen'
proves 0 --messages 2 relay.rebeca relay.vd

# A number that the code singles out is tried, and a fault in the code is a violation.
sed 's/sink.out(n)/assertion(n != 4711); &/' relay.rebeca >odd.rebeca
echoes Front put >relay.vd
proves 1 odd.rebeca relay.vd
says '(assertion)' 'sends front.put(4711)'

# A fault past the bounds is not found, and the bounds say so.
sed 's/msgsrv pass(int n) {/statevars { byte count; } & if (++count == 3) return;/' relay.rebeca >late.rebeca
proves 0 --messages 2 late.rebeca relay.vd
says 'bounds: 2 messages from outside'
proves 1 late.rebeca relay.vd
says '(obligation)'

echoes Back pass >relay.vd
proves 0 relay.rebeca relay.vd
says 'bounds: any number of messages'

sed 's/sink.out(n)/self.pass(n)/' relay.rebeca >restless.rebeca
proves 3 --messages 2 restless.rebeca relay.vd
says 'never comes to rest'

# A member's assumption about its own act is a demand on it, and hides no run.
sed 's/sink.out(n)/if (n != 2) &; else sink.out(7)/' relay.rebeca >odd.rebeca
echo 'spec Whole for component Front { on react put(_) {} }
  spec Modest for Back { on emit _.out(n) { assume n != 7 } }' >relay.vd
proves 1 odd.rebeca relay.vd
says 'violation of Modest (assume)' '[Front] Whole: FAILS'
proves 0 --messages 2 --data 1 odd.rebeca relay.vd
says 'Whole: checked within bounds, from the code'

# The specs of a subcomponent do not stand for it if it was checked under other assumptions.
{ echoes Front put 'assume n > 0;' && echoes Back pass; } >relay.vd
echo 'spec Picky for Back { on react pass(n) { assume n > 0 } }' >>relay.vd
proves 0 --messages 2 relay.rebeca relay.vd
says 'EchoesFront: checked within bounds, from the code'

# A cast that fails is a violation, unless the environment may be to blame.
echoes Front put >relay.vd
for target in '((Sink) sender)' sender; do
  sed "s/sink.out(n)/if (n != 2) &; else $target.out(n)/" relay.rebeca >miscast.rebeca
  proves 1 miscast.rebeca relay.vd
  says '(cast)' 'sends front.put(2)'
done
sed 's/msgsrv put.*/& msgsrv greet(ReactiveClass any) { Sink other = (Sink) any; }/' relay.rebeca >greet.rebeca
proves 0 --messages 2 greet.rebeca relay.vd
sed -i 's/Sink other =/int zero = 0; if (?(false, true)) zero \/= zero; &/' greet.rebeca
proves 1 --messages 2 greet.rebeca relay.vd
says '(division)'

# No part is checked with a null, so specs stand neither for one that gets it nor for one that gives it.
cat >null.rebeca <<'END'
interface Sink { msgsrv out(int n); }
reactiveclass Front(2) {
  knownrebecs { Sink sink; }
  msgsrv put(int n) {
    Back back = new Back(sink):();
    Sink copy = sink;
    if (n == 2) copy = null;
    back.pass(n, copy);
  }
}
reactiveclass Back(2) {
  knownrebecs { Sink sink; }
  msgsrv pass(int n, Sink copy) { sink.out(n); }
}
END
for scope in '' component; do
  { echoes Front put && echoes Back pass | sed "s/component/$scope/; s/pass(n)/pass(n, _)/"; } >null.vd
  proves 0 --messages 2 --data 1 null.rebeca null.vd
  says 'EchoesFront: checked within bounds, from the specs of'
  proves 0 --messages 2 --data 1,2 null.rebeca null.vd
  says 'EchoesFront: checked within bounds, from the code' 'a part is given a null'
done
{
  echoes Front put
  echo 'spec Passes for Front {
    var owed: bag<int>
    on react put(n) { owed += n }
    on emit _.pass(n, _) { take owed[n] }
    eventually empty owed
  }'
} >null.vd
proves 0 --messages 2 --data 1 null.rebeca null.vd
says 'Passes: proved for all runs' 'EchoesFront: checked within bounds, from the code'
sed -i 's/copy = null/copy = sink/' null.rebeca
proves 0 --messages 2 --data 1 null.rebeca null.vd
says 'EchoesFront: checked within bounds, from the specs of Front'

# Nor is it a pass if every turn needs more actors than the bounds allow.
sed 's/back.pass(n)/back = new Back(sink):(); &/' relay.rebeca >crowd.rebeca
echo 'spec Mute for component Front { on emit _.out(_) { require false } }' >relay.vd
proves 3 --actors 2 crowd.rebeca relay.vd
says 'raise --actors'

# The bound on all the mail is given where it is met.
sed 's/back.pass(n)/for (int i = 0; i < 40 * n; i++) &/' relay.rebeca >flood.rebeca
proves 0 --messages 2 --data 0,1 flood.rebeca relay.vd
says 'runs with more than 32 messages waiting are left out'

# So is that on the instances of specs.
sed 's/back.pass(n)/if (n == 1) back = new Back(sink):(); &/' relay.rebeca >crowd.rebeca
{ echo 'spec Any for component Front {}' && seq -f 'spec Idle%g for Back {}' 70; } >crowd.vd
proves 0 --messages 2 --data 0,1 crowd.rebeca crowd.vd
says '128 instances of specs at once'

# A class that creates its own kind, answers its sender, and puts messages off.
cat >chain.rebeca <<'END'
reactiveclass Asker(1) { msgsrv told(int depth) {} }
reactiveclass Link(2) {
  statevars { Link next; boolean is_open; }
  msgsrv open() { is_open = true; }
  boolean ask_disabled(int depth) { return !is_open; }
  msgsrv ask(int depth) { ((Asker) sender).told(depth); }
  msgsrv grow() { if (next == null) next = new Link():(); else next.grow(); }
}
END
cat >chain.vd <<'END'
spec Waits for component Link {
  var is_open = false
  on react open()   { is_open = true }
  on emit _.told(_) { require is_open }
}
END
proves 0 --messages 4 --data 1 chain.rebeca chain.vd
sed '/ask_disabled/d' chain.rebeca >eager.rebeca
proves 1 eager.rebeca chain.vd
says 'sends asker'

echo 'spec Whole { on react _.grow() { require false } }' >whole.vd
proves 3 chain.rebeca whole.vd
says 'verify --spec'

proves 2 --data 3..1 chain.rebeca chain.vd
says '--data takes'
echo 'spec Lost for component Chain {}' >lost.vd
proves 2 chain.rebeca lost.vd
says 'lost.vd:1:'
