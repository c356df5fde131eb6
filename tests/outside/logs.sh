#!/bin/sh
# Checks other projects' logs, whose violating lines are known. They are no part of this project, so
# without them the test is skipped.
# usage: OUTSIDE_DATA=DIRECTORY logs.sh VEDETTE, where the directory has logs/
set -eu
vedette=$1 logs=${OUTSIDE_DATA:+$OUTSIDE_DATA/logs} specs=$(dirname "$0")
[ -d "$logs" ] || exit 77
status=0

# expect SPEC LOG LINES [OPTION...]: an obligation is `sinceN`, and the line of one spec among
# several is `NAME:N`.
expect() {
  spec=$specs/$1.vd log=$logs/$2 lines=$3
  shift 3
  verdict=0
  json=$("$vedette" check --json "$@" "$spec" "$log") || verdict=$?
  name=$([ "$(grep -c '^spec' "$spec")" = 1 ] || printf '%s' '\1:')
  found=$(printf '%s\n' "$json" | sed 's/{"spec": /\n/g' | sed -n \
    -e 's/^"[A-Za-z]*", "kind": "obligation".*"since": \([0-9]*\),.*/since\1/p' \
    -e "s/^\"\([A-Za-z]*\)\", \"kind\".*\"event\": \([0-9]*\), \"file\".*/$name\2/p" |
    sort -V | xargs)
  if [ "$found" != "$lines" ] || [ $verdict != "$([ -n "$lines" ] && echo 1 || echo 0)" ]; then
    echo "$log: expected [$lines], but got [$found] and exit status $verdict"
    status=1
  fi
}

expect file dejavu-file/file.csv 11004
expect auction dejavu-auction/auction.csv \
  'ListedOnce:9 OnSale:12 ReserveMet:8 ReserveMet:11 RisingBids:7'
expect fifo dejavu-fifo/small.csv '6 14 16 17 21'
expect fifo dejavu-fifo/large.csv 5051
expect locks dejavu-locks-basic/ok.csv ''
expect locks dejavu-locks-basic/bad.csv '5 10 11'
expect locks dejavu-locks-basic/large.csv 10401
expect lock-order dejavu-lock-order/ok.csv ''
expect lock-order dejavu-lock-order/bad.csv 10
expect lock-order dejavu-lock-order/large.csv 9606
expect datarace dejavu-datarace/ok.csv ''
expect datarace dejavu-datarace/bad1.csv '5 6'
expect datarace dejavu-datarace/bad2.csv 37
expect datarace dejavu-datarace/large.csv 10005
expect dispatch dejavu-timed-dispatch/ok.timed.csv ''
expect dispatch dejavu-timed-dispatch/bad1.timed.csv '3 4'
expect dispatch dejavu-timed-dispatch/bad2.timed.csv '4 10 13'
expect rover dejavu-msl-rover/msl-first33000.csv \
  '1672 1673 1678 1679 15807 32616 32617 32715 32716'
expect commands daut-commands/large-ok.csv ''
expect commands daut-commands/small.csv '10 15 since10 since21'

expect_increasing() {
  expect increasing "pobserve-increasing/$1.txt" "$2" --format csv --event sample --sort-by at
}

expect_increasing happy_10_2_unsorted ''
expect_increasing happy_10000_50_unsorted ''
expect_increasing error_10_2_sorted '5 9'
expect_increasing error_10_2_unsorted '7 9'
expect_increasing error_10000_50_unsorted '196 2540 3606 8377 9060'
exit $status
