#!/bin/sh
# changes.sh VEDETTE SHOP OTHER_PROGRAM: each change of the code is reported where it first shows.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

record plain
replay 0 --
prints_the_same

# diverges WORD RECORDED HAPPENED
diverges() {
  replay 2 -- "$1"
  says 'the replay diverges'
  says "  recorded: $2"
  says "  happened: $3"
}

diverges name 'create /shop/stock: Stock(opening: 10)' 'create /shop/store: Stock(opening: 10)'
diverges argument 'emit /shop -> /shop/stock.take(amount: 3)' 'emit /shop -> /shop/stock.take(amount: 4)'
diverges reply 'reply /shop -> /shop/stock.take(amount: 3) -> (left: 7)' \
  'reply /shop -> /shop/stock.take(amount: 3) -> (left: 8)'
diverges silent 'reply /shop -> /shop/stock.take' 'done /shop/stock (level: 7)'
diverges probe 'done /shop/stock (level: 12)' 'done /shop/stock (level: 13)'
diverges clock 'done /shop/stock' '/shop/stock calls vd_now'
diverges delay '/shop sets a timer for /shop/stock.add(amount: 5) [1000000ns]' \
  '/shop sets a timer for /shop/stock.add(amount: 5) [2000000ns]'
diverges strict 'react /shop -> /shop/stock.take(amount: 3)' 'its constraint disables that message'
diverges lax '/shop/stock puts off the disabled message take(amount: 12)' 'its constraint enables'
diverges flood '/ calls vd_finish' 'emit / -> /shop.flood(count: 1000000)'

# The event that it names is the one that `show` lists.
number=$("$vedette" show "$trace" | awk '/emit .*take\(amount: 3\)/ { print $1 }')
replay 2 --json -- argument
says "diverges at event $number, in the turn of /shop"
grep -q "^{\"verdict\": *\"inconclusive\".*\"divergence\": *$number}" "$scratch/output" || fail 'no JSON'

replay 2 -- crash
says 'the program dies of signal 9'
(export ASAN_OPTIONS=detect_leaks=0 && replay 2 -- exit)
says 'the program exits with 0'

# What is not replayed cannot diverge.
replay 0 --only /shop/stock -- name argument delay flood
replay 2 --only /shop/stock -- probe

program=$1
replay 2 -- 1
# shellcheck disable=SC2016 # the message's own quotes
says 'the trace is not of this program: it declares `actor Shop`'
program=true
replay 2 --
says 'without starting a runtime'
program=$scratch/missing
replay 2 --
says 'cannot run'
