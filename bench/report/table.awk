# Prints the results as a Markdown table.
BEGIN { ROW = "| %-18s | %-15s | %7s | %14s | %14s | %14s | %18s | %6s | %6s | %-13s | %-19s |\n" }

function cell(row, threads, contender,    series) {
  series = row SUBSEP threads SUBSEP contender
  return sprintf("%s ~%.0f%%", rounded(median(series)),
    100 * (most(series) - least(series)) / median(series))
}

function memory(row, threads) {
  return sprintf("%.0f / %.0f / %.0f", peak[row, threads, "vedette"] / 1024,
    peak[row, threads, "erlang"] / 1024, peak[row, threads, "caf"] / 1024)
}

function aim(row, threads,    kind) {
  kind = rule[workload[row]]
  return rounded(target(row, threads)) (kind == "erlang" ? " Erlang" : kind == "peer" ? " both" : " scaling")
}

function verdict(row, threads) {
  return (is_met(row, threads) ? "met" : "MISSED") \
    (rule[workload[row]] == "scaling" ? sprintf(" at %.2f", reached(row, threads)) : "") \
    (is_lost(row, threads) ? ", LOST" : "")
}

function print_heading(    line) {
  print "A cost is a median, and ~ gives the range of the samples as a share of it. A ratio is a peer's"
  print "cost over Vedette's. LOST means that a peer did better. Scaling is from one worker to two.\n"
  printf ROW, "Workload", "Unit", "Threads", "Vedette", "Erlang", "CAF", "Peak MiB of each",
    "Erlang", "CAF", "Target ratio", "Verdict"
  line = sprintf(ROW, "", "", "", "", "", "", "", "", "", "", "")
  gsub(/ /, "-", line)
  printf "%s", line
}

function print_row(row, threads) {
  printf ROW, row, unit[row], threads, cell(row, threads, "vedette"), cell(row, threads, "erlang"),
    cell(row, threads, "caf"), memory(row, threads), rounded(ratio(row, threads, "erlang")) "x",
    rounded(ratio(row, threads, "caf")) "x", aim(row, threads), verdict(row, threads)
}

END {
  if (form == "table")
    print_heading()
  for (i = 1; i <= row_count; i++) {
    print_row(rows[i], 1)
    print_row(rows[i], 2)
  }
}
