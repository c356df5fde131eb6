#!/bin/sh
# Help, the manual page and completion agree with the options that the command takes.
#   help.sh VEDETTE
# shellcheck source=../common.sh
. "$(dirname "$0")/../common.sh"
vedette=$(realpath "$1")
cd "$scratch"

"$vedette" --bash-completion >completion
"$vedette" --man-page | sed 's/\\&//g; s/\\-/-/g' >page

# What bash offers for the last of these words.
offers() {
  # shellcheck disable=SC2016 # for the inner shell
  bash -c '. ./completion; COMP_WORDS=(vedette "$@") COMP_CWORD=$#; _vedette
           printf "%s\n" "${COMPREPLY[@]}"' bash "$@" | sort | paste -sd ' '
}

expect_offers() {
  expected=$1
  shift
  [ "$(offers "$@")" = "$expected" ] || fail "$* offers: $(offers "$@")"
}

for command in $("$vedette" --help | sed -n 's/^  \([a-z][a-z]*\) .*/\1/p'); do
  "$vedette" help "$command" >text
  grep -q "^  vedette $command " text || fail "$command has no example"
  options=$(sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p' text | sort | paste -sd ' ')
  expect_offers "$options" "$command" --
  sed -n "/^\.SS $command\$/,/^\.S/p" page >section
  for option in $options; do
    [ "$option" = --help ] || grep -qF "\\fB$option\\fR" section || fail "the page lacks $command $option"
  done
  grep -o '^  -., --[a-z-]*' text >>letters
done
[ -z "$(sort -u letters | cut -c4 | uniq -d)" ] || fail 'a letter stands for two options'

mkdir folder
touch a.vd a.vdt
expect_offers 'reduce replay' re
expect_offers 'weak weak-simulation' compare --by w
expect_offers 'strong' reduce --by = s
expect_offers 'cycle,stuck' test --allow cycle,s
expect_offers 'a.vd folder' test --spec ''
expect_offers 'folder' gen -o ''
expect_offers '' test -- ./program --

printf 'des (0,1,2)\n(0,a,1)\n' >a.aut
for equivalence in $(offers reduce --by ''); do
  "$vedette" reduce a.aut --by unused --by "$equivalence" --threads 1 --json >/dev/null
done
for relation in $(offers compare --by ''); do
  "$vedette" compare a.aut a.aut --by "$relation" --jobs 1 >/dev/null
done
"$vedette" export a.aut --format aut -o - | grep -q '^des'
