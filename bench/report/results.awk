# Reads the targets and then the results, and judges each row at each number of threads. A result is
# the workload, the threads, the contender and its peak KiB, and then a line that the process
# printed, as "16.0 ns per message, 2000000 times" or "9000 ns at p50".

NR == FNR {
  if (/^[a-z]/) {
    rule[$1] = $2
    goal[$1, 1] = $2 == "erlang" ? $3 / $5 : $3
    goal[$1, 2] = $2 == "erlang" ? $4 / $5 : $3
  }
  next
}

{
  row = $7 == "at" ? $1 " " $8 : $1
  if (!(row in workload))
    rows[++row_count] = row
  workload[row] = $1
  unit[row] = $7 == "at" ? $6 : $6 " / " $8 ($9 == "trip," ? " trip" : "")
  sub(/,/, "", unit[row])
  add(row SUBSEP $2 SUBSEP $3, $5)
  if ($4 > peak[row, $2, $3])
    peak[row, $2, $3] = $4
}

function cost(row, threads, contender) { return median(row SUBSEP threads SUBSEP contender) }

# How many times our cost a peer's is.
function ratio(row, threads, peer) { return cost(row, threads, peer) / cost(row, threads, "vedette") }

function better_peer(row, threads) {
  return cost(row, threads, "caf") < cost(row, threads, "erlang") ? "caf" : "erlang"
}

function target(row, threads) { return goal[workload[row], threads] }

# The figure that the target is for.
function reached(row, threads) {
  if (rule[workload[row]] == "scaling")
    return cost(row, 1, "vedette") / cost(row, 2, "vedette")
  return ratio(row, threads, rule[workload[row]] == "erlang" ? "erlang" : better_peer(row, threads))
}

function is_met(row, threads) { return reached(row, threads) >= target(row, threads) }
function is_lost(row, threads) { return ratio(row, threads, better_peer(row, threads)) < 1 }

function rounded(figure) {
  return sprintf(figure < 0.995 ? "%.2f" : figure < 99.95 ? "%.1f" : "%.0f", figure)
}
