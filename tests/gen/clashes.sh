#!/bin/sh
# A declaration whose C name is reserved or taken gets a diagnostic at its place.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

# clash NAME FIRST_LINE SECOND_LINE: the second line needs the C name NAME.
clash() {
  printf '%s\n%s\n' "$2" "$3" >clash.vd
  expect_refusal "the C name \`$1\`" clash.vd
  grep -q '^clash.vd:2:[0-9]*: error' output || fail "not at its place: $(cat output)"
  [ ! -e clash.vd.h ] || fail "a header was written"
}

clash A_b_c_result 'actor A { b_c() -> (n: int) }' 'actor A_b { c() -> (n: int) }'
grep -q '^clash.vd:1:11: note' output || fail "the other place is not shown"
clash X_ref 'actor X {}' 'record X_ref { n: int }'
clash A_B_C 'enum A { B_C }' 'enum A_B { C }'
clash vd_list_list_int 'record list_int { n: list<list<int>> }' 'record R { n: list<list_int> }'
clash int64_t '' 'record int64_t { n: int }'
clash vd_thing '' 'actor vd_thing {}'
clash vd_ref '' 'interface vd {}'
clash class '' 'enum class { A }'
clash cx '' 'actor cx {}'
clash errno '' 'actor errno {}'
