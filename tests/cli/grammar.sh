#!/bin/sh
# The TextMate grammar has the words that the language has, and no others.
#   grammar.sh SOURCE_DIR
set -eu
export LC_ALL=C
cd "$1"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

quoted() {
  grep -oE '"[a-z_]+"' | tr -d '"'
}

# The parsers know these only to say what is wrong with them.
refused='break|elif|while'
{
  cat monitor/lang/parse/[!l]*.c | quoted | grep -vxE "$refused"
  sed -n '/^} units\[\]/,/^};/p' monitor/lang/parse/lexer.c | quoted
  sed -n '/^} builtins\[\]/,/^};/p' monitor/lang/typing/types.c | quoted
  sed -n '/^} collection_keywords\[\]/,/^};/p; /^bool vd__is_type_keyword/,/^}/p' monitor/lang/typing/resolve.c | quoted
  grep 'const words\[\]' monitor/lang/compiler.c | quoted
  sed -n '/enum verb verbs\[\]/,/};/s/VERB_/\n&/gp' monitor/lang/parse/spec.c | sed -n 's/^VERB_\([A-Z]*\).*/\L\1/p'
} | sort -u >"$scratch/language"

grep -oE '\(\?:[a-z_|]+\)' tools/shell/vedette.tmLanguage.json | grep -oE '[a-z_]+' | sort -u |
  diff -u "$scratch/language" -
