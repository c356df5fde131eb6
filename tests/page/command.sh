#!/bin/sh
# What `vedette show --html` puts in a page, and what it refuses.
# shellcheck source=tests/page/helpers.sh
. "$(dirname "$0")/helpers.sh"

# The numbers of a page's events.
numbers() {
  sed -n 's/^\[\([0-9]*\),".*/\1/p' "$1"
}

# refuses TEXT ARGUMENT...
refuses() {
  wanted=$1 status=0
  shift
  show "$@" >said 2>&1 || status=$?
  [ $status = 2 ] || fail "$* gave status $status"
  has said "$wanted"
}

record 3 6 </dev/null
show --html run.vdt --spec office.vd -o run.html
has run.html '"verdict":"violation"' "default-src 'none'"
[ "$(numbers run.html)" = "$(show run.vdt | awk '{ print $1 }')" ] || fail 'events are missing'
! grep -E 'https?:|src=|href=|url\(' run.html | grep -v www.w3.org/2000/svg || fail 'it has a link'
show --html - --spec office.vd <run.vdt | sed 's/(standard input)/run.vdt/' | cmp - run.html
show run.vdt -o implied.html
has implied.html '"verdict":null'

sed '/^spec Kept/,$d; s/<= 20/<= 99/' office.vd >lax.vd
show run.vdt --spec lax.vd -o lax.html
has lax.html '"verdict":"pass"'
head -c -1 run.vdt >cut.vdt
show cut.vdt --spec lax.vd -o cut.html
has cut.html '"verdict":"inconclusive"' 'the trace is cut'

echo 'spec {' >broken.vd
{ head -c -40 run.vdt && head -c 40 /dev/zero; } >damaged.vdt
refuses 'broken.vd:1:6: error' run.vdt --spec broken.vd -o bad.html
refuses damaged.vdt damaged.vdt -o bad.html
refuses 'a number from 1 to 500000' run.vdt --max-events 500001 -o bad.html
refuses 'only for --html' run.vdt --spec office.vd
refuses 'it is the spec' run.vdt --html --spec office.vd -o office.vd
[ ! -e bad.html ] || fail 'a page is left behind'

# Past the limit, a violation keeps its surroundings and the far-off events that led to it.
record 50 9000 </dev/null
show run.vdt >listing
show run.vdt --spec office.vd --max-events 200 -o part.html 2>said
numbers part.html >kept
total=$(wc -l <listing)
[ "$(wc -l <kept)" = 200 ] || fail "the page has $(wc -l <kept) events"
has said "leaves out $((total - 200)) events"
has part.html "\"omittedCount\":$((total - 200)),"
fault=$(awk '/react.*file.*weight: 99/ { print $1 }' listing)
for number in 1 "$total" $((fault - 5)) $((fault + 5)) \
  $(awk '/(post|file).*weight: (99|13)/ { print $1 }' listing); do
  grep -qx "$number" kept || fail "event $number is left out"
done
show run.vdt --max-events 200 --range 5001..5200 -o part.html
[ "$(numbers part.html)" = "$(seq 5001 5200)" ] || fail 'the range is not whole'

# Events that a filter removes take no room.
show run.vdt --message keep | awk '{ print $1 }' >wanted
show run.vdt --message keep --spec office.vd --max-events "$(wc -l <wanted)" -o part.html
numbers part.html | cmp - wanted
show run.vdt --message keep --max-events 200 -o part.html 2>said
numbers part.html >kept
[ "$(wc -l <kept)" = 200 ] || fail "the filtered page has $(wc -l <kept) events"
[ "$(tail -n 100 kept)" = "$(tail -n 100 wanted)" ] || fail 'the filtered page lacks its end'
show run.vdt --message keep --actor / --max-events 200 -o part.html 2>said
[ "$(grep -c 'passes the filters' said)" = 1 ] || fail "not one note: $(cat said)"

# Findings past the limit are counted.
sed 's/<= 20/<= 0/' office.vd >strict.vd
show run.vdt --spec strict.vd -o strict.html
has strict.html '"count":9000' '"spec":"Kept"'
[ "$(grep -o '"spec":"Light"' strict.html | wc -l)" = 100 ] || fail 'not 100 findings'
