# Only an open file is written to or closed.
$1 == "write" { if (!($2 in opened)) violations++; next }
$1 == "open"  { opened[$2]; next }
$1 == "close" { if ($2 in opened) delete opened[$2]; else violations++ }
END { printf "%d events, %d violations\n", NR, violations }
