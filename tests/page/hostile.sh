#!/bin/sh
# In a browser: payloads, names and spec text show as text and run nothing, with the page's policy
# and without it. The policy stops a script that does get in.
# shellcheck source=tests/page/helpers.sh
. "$(dirname "$0")/helpers.sh"
run='document.title=1+1'
printf '</script><script>%s</script><!--<script>\0\377\300\257\342\200\256' "$run" |
  record 1 4 "<img src=x onerror=$run>'\"&lt;$(printf '\377')"
spec="<svg onload=$run>.vd"
trace="<!--<script>.vdt"
mv run.vdt "$trace"
sed "s|too heavy|</script><b onclick=$run>|; s|No clerk|</style></script><i>$(printf '\033')|" \
  office.vd >"$spec"
show --html "$trace" --spec "$spec" -o run.html

# The data has no character that could end its element.
[ "$(sed -n '/id="events"/,$p' run.html | tr -cd '<' | wc -c)" = 4 ] || fail 'the data has a <'
iconv -f UTF-8 -t UTF-8 run.html >/dev/null

shows_text() {
  has dom '<title>&lt;!--&lt;script&gt;.vdt: 2 violations</title>' \
    "&lt;/script&gt;&lt;script&gt;$run&lt;/script&gt;&lt;!--&lt;script&gt;\\x00\\xff\\xc0\\xaf\\xe2\\x80\\xae" \
    "/&lt;img src=x onerror=$run&gt;'\"&amp;lt;\\xff" "&lt;svg onload=$run&gt;.vd, line 8" \
    "Light: &lt;/script&gt;&lt;b onclick=$run&gt;" '&lt;/style&gt;&lt;/script&gt;&lt;i&gt;\x1b lifts'
  ! grep -E '<(img|b|i|svg onload)[ >=]|<[^>]* on[a-z]*=' dom || fail 'text became markup'
}

drive run.html 3 find:script n p
shows_text
browse run.html
shows_text

echo "<script>$run</script><img src=\"run.html\">" >>run.html
(browse run.html) >/dev/null 2>&1 && fail 'the policy did not object'
[ "$(grep -c 'CONSOLE.*Content Security Policy' console)" = 2 ] || fail "$(cat console)"
has whole ': 2 violations</title>'
