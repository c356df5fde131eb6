#!/bin/sh
# gen writes all of its files or none, overwrites only its own, and takes any file name.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

expect_files() {
  [ "$(find out ! -type d | sort | xargs)" = "$*" ] || fail "found $(find out), not $*"
}

echo 'actor First {}' >a.vd
"$VEDETTE" gen a.vd -o deep/er/
[ -f deep/er/a.vd.h ] || fail "the directory was not created"

"$VEDETTE" gen a.vd -o out --depfile out/a.d
echo 'actor Second {}' >a.vd
"$VEDETTE" gen a.vd -o out --depfile out/a.d
grep -q Second_spawn out/a.vd.h || fail "its own file was not replaced"
expect_files out/a.d out/a.vd.c out/a.vd.h

for name in a.d a.vd.c a.vd.h; do
  rm -f out/*
  echo mine >out/$name
  expect_refusal "out/$name: it exists" a.vd -o out --depfile out/a.d
  [ "$(cat out/$name)" = mine ] || fail "$name was overwritten"
  expect_files out/$name
done

rm out/*
ln -s ../elsewhere out/a.vd.c
expect_refusal "it exists" a.vd -o out
rm out/*
expect_refusal "missing/a.d: No such file" a.vd -o out --depfile missing/a.d
expect_refusal "Not a directory" a.vd -o a.vd
expect_refusal "absent.vd" absent.vd -o out
echo 'actor {' >bad.vd
expect_refusal "bad.vd:1:7: error" bad.vd -o out
expect_files

mkdir 'odd*'
for name in '1 two.vd' "it's.vd" 'say "a, b".vd' 'back\slash.vd' 'what??=.vd' '%s%n.vd' 'é*' "new
line.vd"; do
  cp a.vd "odd*/$name"
  "$VEDETTE" gen "odd*/$name" -o odd
  compile -std=c11 -pedantic -c "odd/$name.c" -o odd.o
done
