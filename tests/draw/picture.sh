#!/bin/sh
# What Graphviz makes of the graphs of `vedette draw`.
# shellcheck source=tests/draw/helpers.sh
. "$(dirname "$0")/helpers.sh"
command -v dot >/dev/null || { echo 'dot is missing' && exit 77; }

words() {
  sed -n 's|^<text[^>]*>\(.*\)</text>$|\1|p' "$1" | sed 's/&#160;//g; s/&#45;/-/g' | sort
}

for spec in "$root"/specs/*/*.vd; do
  grep -q '^spec ' "$spec" || continue
  # A proof reads its model's fields, which the file alone does not declare.
  [ "${spec##*/}" != proof.vd ] || continue
  draw "$spec" -o picture.svg 2>said || fail "$spec: $(cat said)"
  [ ! -s said ] || fail "$spec: $(cat said)"
  words picture.svg | grep -q '^spec ' || fail "$spec has no title"
done

for name in Grants Sessions; do
  draw "$server" $name -o picture.svg
  kept=docs/pictures/$(echo $name | tr GS gs).svg
  [ "$(words picture.svg)" = "$(words "$root/$kept")" ] || fail "$kept is stale"
done

# Binary formats are whole, and a file's name reaches no shell.
draw "$server" -o "-\$(touch ran); x.png"
dot -Tpng server.dot | cmp - "./-\$(touch ran); x.png"
[ ! -e ran ] || fail 'a shell ran'
draw "$server" -o picture.pdf
tail -c 8 picture.pdf | grep -q '%%EOF' || fail 'the PDF is cut'

# Only the end of the picture finds no room, which `dot` does not notice.
echo old >kept.svg
(
  trap '' XFSZ
  ulimit -f $((($(dot -Tsvg server.dot | wc -c) - 1) / 512))
  refuses 'cannot write kept.svg' draw "$server" -o kept.svg
)
[ "$(cat kept.svg)" = old ] || fail 'a cut picture replaced the file'

cat >hostile.vd <<END
event say(text: string)
spec Hostile {
  on say("</TD><IMG SRC='x'/>>]; a -> b")
  on say("&amp; \\\\N \\\\G ]]> <!--")
  on say(t) { require t != "$(printf '\357\277\277')", "\\x00\\xff\\n<script>" }
  on say("$(printf 'é%.0s' $(seq 9000))")
}
END
draw hostile.vd -o hostile.svg 2>said
[ ! -s said ] || fail "$(cat said)"
words hostile.svg >shown
while read -r text; do
  grep -qF -- "$text" shown || fail "$text is not in: $(cat shown)"
done <<'END'
&lt;/TD&gt;&lt;IMG SRC=&#39;x&#39;/&gt;&gt;]; a -&gt; b
&amp;amp; \\N \\G ]]&gt; &lt;!--
\xef\xbf\xbf
\x00\xff\n&lt;script&gt;
éééé
END
