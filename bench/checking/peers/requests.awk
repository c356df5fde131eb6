# Each request gets one response, which is about the same query.
$1 == "request"  { if ($2 in query) violations++; else query[$2] = $3 + 0; next }
$1 == "response" { if (!($2 in query) || query[$2] != $3 + 0) violations++; delete query[$2] }
END { printf "%d events, %d violations\n", NR, violations + length(query) }
