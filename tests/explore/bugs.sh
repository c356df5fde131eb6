#!/bin/sh
# bugs.sh VEDETTE BUGS: the default search finds each of the example's bugs, and each cure passes.
# shellcheck source=tests/explore/helpers.sh
. "$(dirname "$0")/helpers.sh"

specs=$(spec ../../specs/bugs/bugs.vd)
[ "$("$program" 2>/dev/null | wc -l)" -eq 13 ] || fail 'a bug has no row here'
while read -r bug finding; do
  search 1 "$specs" "$bug"
  says "$finding"
  "$vedette" replay finding.vdt -- "$program" "$bug" >output 2>&1 || says 'dies of signal 6'
  search 0 "--exhaustive $specs" "$bug" fixed
done <<END
use-before-setup violation of ConfiguredFirst
write-after-close violation of NothingAfterClose
crossed-updates found[0].value == found[1].value
lost-update an update is lost
overbooking a seat is sold twice
double-start another actor already has that name
stale-fill an invalidated entry is back
late-reply this answers another question
double-charge the order is charged twice
idle-stop drop /shop -> /shop/#1.hold
hasty-stop a line is lost
call-cycle call cycle:
hungry-philosophers 1 pick_up disabled
END
