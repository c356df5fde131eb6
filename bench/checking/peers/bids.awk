# The bids on an item rise until it is sold.
$1 == "bid"  { if ($3 + 0 > best[$2]) best[$2] = $3 + 0; else violations++; next }
$1 == "sell" { delete best[$2] }
END { printf "%d events, %d violations\n", NR, violations }
