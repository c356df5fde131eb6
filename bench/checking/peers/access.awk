# Only a user who is logged in accesses a file, and only while it is open.
$1 == "access" { if (!($2 in users && $3 in opened)) violations++; next }
$1 == "login"  { users[$2]; next }
$1 == "logout" { delete users[$2]; next }
$1 == "open"   { opened[$2]; next }
$1 == "close"  { delete opened[$2] }
END { printf "%d events, %d violations\n", NR, violations }
