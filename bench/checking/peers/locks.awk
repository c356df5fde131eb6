# A lock is acquired only when it is free, and is released by its holder.
$1 == "acquire" { if ($3 in holder) violations++; else holder[$3] = $2; next }
$1 == "release" { if ($3 in holder && holder[$3] == $2) delete holder[$3]; else violations++ }
END { printf "%d events, %d violations\n", NR, violations + length(holder) }
