#!/bin/sh
# debugger.sh VEDETTE SHOP SPEC HOSTS: gdb stops in the handler that an event belongs to.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

skip_under_qemu "gdb cannot follow an emulated program"

spec=$1 hosts=$2
export ASAN_OPTIONS=detect_leaks=0 # which does not work under a debugger
gdb -q -batch -ex run true 2>&1 | grep -q 'exited normally' || skip 'gdb cannot run a program'

number_of() {
  "$vedette" show "$trace" | awk -v text="$1" 'index($0, text) { print $1; exit }'
}

VEDETTE_THREADS=4 VEDETTE_SPEC=$spec VEDETTE_ON_VIOLATION=abort record plain
printf 'print amount\nprint *self\n' | replay 3 --spec "$spec" --until violation --
says 'Stock_on_take (cx'
says '= 12'
says '= {level = 12}'

# An obligation is found at the end, but the turn that opened it is the one to see.
record plain
cat >"$scratch/owed.vd" <<'END'
spec Owed for Stock {
  var owed: bag<int>
  on react add(n) { owed += n }
  eventually empty owed
}
END
replay 3 --spec "$scratch/owed.vd" --until violation -- </dev/null
says 'Stock_on_add (cx'

echo continue | replay 0 --until "$(number_of 'reply / -> /shop.order(amount: 3)')" --
says 'after_take (cx'
says 'closed'
if gdb -q -batch -ex 'python pass' 2>/dev/null; then
  grep -Eq 'status=(status@entry=)?0,' "$scratch/output" || fail 'it shows another status'
fi
replay 3 --until "$(number_of 'create /shop/stock')" -- </dev/null
says 'Shop_init (cx'
echo backtrace | replay 2 --until divergence -- probe
says 'the replay diverges'
says 'SIGTRAP'

# A debugger that is given as the program is left to its own commands.
number=$(number_of 'react /shop -> /shop/stock.add') shop=$program program=gdb
replay 3 --until "$number" -- -q -batch -ex run -ex 'tbreak Stock_on_add' -ex continue --args "$shop"
says "stopped for event $number"
says 'Stock_on_add (cx'

# It needs no --until, and the time spent in it is no stall.
replay 0 -- -q -batch -ex 'tbreak Stock_on_add' -ex run -ex 'shell sleep 6' -ex continue --args "$shop"

# A program is no debugger just because its name begins like one.
program=$scratch/gdbm_shop
ln -s "$(realpath "$shop")" "$program"
replay 3 --until "$number" -- </dev/null
says 'Stock_on_add (cx'

# An actor with no init has no line to go on to, so it stays where it stopped.
program=$hosts
record stop
replay 3 --until "$(number_of 'done /worker')" -- stop </dev/null
says 'the replay was ended in the turn'
