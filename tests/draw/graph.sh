#!/bin/sh
# What `vedette draw` does with no Graphviz: the graphs that it writes, and what it refuses.
# shellcheck source=tests/draw/helpers.sh
. "$(dirname "$0")/helpers.sh"

# Compares a graph with standard input: a line for each node, with its rows, and for each edge.
expect() {
  draw "$@" | awk '
    /^ *n[0-9]+ -> / { print $1, $3, $4 $5 }
    /^ *n[0-9]+ \[/ { printf "%s", $1 }
    /<FONT/ { gsub(/<[^>]*>|^ */, ""); gsub(/&#160;/, " "); gsub(/&gt;/, ">"); gsub(/&lt;/, "<")
              gsub(/&#93;/, "]"); printf "|%s", $0 }
    /TABLE>>|shape=point/ { print "" }' >actual
  diff -u - actual
}

cat >door.vd <<'END'
event open(code: int, at: time<ms>)
event close
event knock(door: string)
event wreck
spec Door {
  var tries: int
  state Shut {
    on open(0, _) if tries < 3 { tries++ }
    on open(c, _) { if c > 9 { -> Open(c) } }
    otherwise ignore
  }
  state Open(code: int) pending within 30s {
    on close -> Shut
    otherwise { require false, "it is open" }
  }
  state Gone final
  on wreck -> Gone
  invariant tries >= 0
}
spec Knocks each (door: string) {
  var owed: bag<int>
  var count: int
  on knock(door) if count < 9 { let (a, b) = (1, 2); owed += a + b }
  on close { take owed[3]; count = 0 }
  eventually empty owed within 1min
}
END

expect door.vd Door <<'END'
|spec Door
n1
n1 n2 [dir=forward]
n5|open(c, _)|  if c > 9|    -> Open(c)
n2 n5 [dir=forward]
n6|if c > 9
n5 n6 [dir=none]
n6 n3 [dir=forward]
n7|else
n7 n5 [dir=none]
n2 n7 [dir=back]
n2|Shut|open(0, _)|if tries < 3|  tries++|otherwise ignore
n8|close
n8 n3 [dir=none]
n2 n8 [dir=back]
n3|Open(code: int)|pending within 30s|otherwise|  require false, "it is open"
n4|Gone|final
n10|wreck
n9 n10 [dir=none]
n10 n4 [dir=forward]
n9|in any state
n11|var tries: int|invariant tries >= 0
END

expect --brief door.vd Knocks <<'END'
|spec Knocks|each (door: string)
n1|var owed: bag<int>|  eventually empty within 1min
n2|var count: int
n3|knock(door)|if count < 9
n3 n1 [dir=forward]
n2 n3 [dir=forward,style=dashed]
n4|close
n1 n4 [dir=forward]
n4 n2 [dir=forward]
END

# The picture in the README is today's.
draw "$server" Grants | diff -u "$root/docs/pictures/grants.dot" -

[ "$(grep -c subgraph server.dot)" = 3 ] || fail 'not every spec is drawn'
env PATH=/nowhere "$vedette" draw "$server" -o copy.DOT
cmp server.dot copy.DOT

echo 'event lonely' >bare.vd
echo 'spec {' >broken.vd
refuses 'only Sessions, Answers, Grants' draw "$server" Grant
refuses 'has no spec to draw' draw bare.vd
refuses 'broken.vd:1:6: error' draw broken.vd
refuses 'must end in .dot, .svg, .png or .pdf' draw "$server" -o picture.gif
refuses 'cannot write missing/picture.svg' draw "$server" -o missing/picture.svg
refuses 'apt install graphviz' env PATH=/nowhere "$vedette" draw "$server" -o picture.svg
[ ! -e picture.svg ] || fail 'a file is left behind'

# A `dot` that fails half-way leaves the old picture.
mkdir bin
printf '#!/bin/sh\necho half; exit 7\n' >bin/dot
chmod +x bin/dot
echo old >picture.svg
refuses 'failed with status 7' env PATH="$PWD/bin" "$vedette" draw "$server" -o picture.svg
[ "$(cat picture.svg)" = old ] || fail 'the old picture is lost'
