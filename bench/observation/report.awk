# Prints the heading of the table of observation, or one row from the samples of a case.
BEGIN {
  LIVE = 25
  RECORDED = 15
  ROW = "| %-9s | %-9s | %7s | %6s | %7s | %5s | %8s | %5s | %6s | %-26s |\n"
}

$1 == "events" { events = $2 }
$1 == "checked" { checked += $2 }
$4 == "events" { traced_events = $3 }
$5 == "per" { add($1, $3 * $(NF - 1)) }

function added(mode) { return (median(mode) - median("plain")) / events }
function shown(figure) { return sprintf("%.1f", figure) }
function missed(mode, target) { return added(mode) > target ? " " mode : "" }

function print_heading(    rule) {
  print "The ns added to each event of a run. The targets are " LIVE " live and " \
    RECORDED " recorded, and their sum for"
  print "both; a contended case has only that for recording. Checks are per event of the run."
  print "Erlang's figure is what tracing adds to each send or receive.\n"
  printf ROW, "Specs", "Workload", "Threads", "Events", "Checks", "Live", "Recorded", "Both",
    "Erlang", "Verdict"
  rule = sprintf(ROW, "", "", "", "", "", "", "", "", "", "")
  gsub(/ /, "-", rule)
  printf "%s", rule
}

function print_row(    erlang, misses) {
  erlang = traced_events ? sprintf("%.0f", (median("traced") - median("erlang")) / traced_events) : "-"
  misses = (threads == 1 ? missed("live", LIVE) : "") missed("recorded", RECORDED) \
    (threads == 1 ? missed("both", LIVE + RECORDED) : "")
  printf ROW, kind, workload, threads, sprintf("%.1fM", events / 1e6),
    sprintf("%.2f", checked / events), shown(added("live")), shown(added("recorded")),
    shown(added("both")), erlang, misses ? "MISSED" misses : "met"
}

END {
  if (heading)
    print_heading()
  else
    print_row()
}
