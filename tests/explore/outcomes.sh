#!/bin/sh
# outcomes.sh VEDETTE SCENES: an exhaustive search reaches just the outcomes that the rules allow.
# shellcheck source=tests/explore/helpers.sh
. "$(dirname "$0")/helpers.sh"

# reaches OUTCOMES OPTIONS SCENE [NUMBER]
reaches() {
  wanted=$1 options=$2
  shift 2
  search 0 "--exhaustive $options" "$@"
  says 'which cover every delivery order'
  [ "$(sort -nu outcomes | xargs)" = "$wanted" ] || fail "$* reached $(sort -nu outcomes | xargs)"
}

takes_at_most() {
  [ "$(wc -l <outcomes)" -le "$1" ] || fail "it took $(wc -l <outcomes) schedules"
}

# In 2112 both second messages have arrived first, which no order of whole turns gives.
reaches '1212 1221 2112 2121' '' crossed
reaches '1212 1221 2112 2121' "$(spec mailbox.vd)" crossed
reaches 12 '' causal
reaches '123 132 213 231 312 321' '' threads 3
reaches '12 21' '' event_loop
reaches '12 21' '' manual
reaches 7 '' file

reaches 0 '' pairs 40
takes_at_most 10
search 0 --exhaustive crowd 5
[ "$(sort -u outcomes | wc -l)" -eq 120 ] || fail 'five senders have 120 orders'
takes_at_most 150

# 8 is VD_EWITHDRAWN, and 9 is VD_EUNKNOWN.
reaches '1 8 9' '' timeout 500
reaches 1 '' timeout 50000
reaches '1 8 9' '--slack 50ms' timeout 50000
reaches '1 8 9' '--inject timeouts' timeout 50000
reaches 12 '' restart
reaches '0 2 12' '--inject failures' restart
reaches 12 '--fail Sender' restart
reaches 1000 '' hours 1000
reaches 0 "$(spec scenes.vd)" deadline 990
reaches 0 "$(spec scenes.vd)" late_order
reaches '0 1' '' photo_finish

search 0 --exhaustive chance
says 'for one sequence of vd_random'
search 0 '--schedules 40' chance
says 'nothing found in 40 schedules; this verdict covers only the schedules tried'
[ "$(sort -u outcomes | xargs)" = '0 1 2' ] || fail 'vd_random is the same in every schedule'
search 0 '--schedules 60' crossed
[ "$(sort -u outcomes | wc -l)" -eq 4 ] || fail 'the default search misses a crossing'
