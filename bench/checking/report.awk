# Prints one row of a table, from samples in order of time. A sample is its seconds, its peak KiB,
# the contender, the events that it read, and the events that were generated.
{
  seconds[$3, ++runs[$3]] = $1
  if ($2 / 1024 > peak[$3]) peak[$3] = $2 / 1024
  events[$3] = $4
  generated = $5
}

function median(contender) { return seconds[contender, int((runs[contender] + 1) / 2)] }
function rate(contender) { return events[contender] / median(contender) / 1e6 }
function cost(contender) { return 1000 / rate(contender) }
function missed(name, figure, target) { return figure < target ? " " name : "" }

function print_contenders(    names, misses) {
  if (table != previous) {
    print "\nMillions of events a second, by the median of " runs["csv"] " whole processes, and peak MiB."
    print "mawk and C read the CSV. A trace has three events a message, and its rate counts all."
    print "Targets: csv 10 and 2.3 times mawk, jsonl 1, vdt 25."
    printf "%-22s|%10s |%10s |%22s |%10s |%20s |\n", "", "mawk", "C", "csv", "jsonl", "vdt"
    print "property keys    live | rate  MiB | rate  MiB |   ms  rate /mawk  MiB | rate  MiB |" \
      " rate messages  MiB | targets"
  }
  split(label, names)
  misses = missed("csv", rate("csv"), 10) missed("/mawk", rate("csv") / rate("mawk"), 2.3) \
    missed("jsonl", rate("jsonl"), 1) missed("vdt", rate("vdt"), 25)
  printf "%-8s %-6s %5d |%5.1f %4.0f |%5.1f %4.0f |%5.0f %5.1f %5.1f %4.0f |%5.1f %4.0f |",
    names[1], names[2], names[3], rate("mawk"), peak["mawk"], rate("c"), peak["c"],
    1000 * median("csv"), rate("csv"), rate("csv") / rate("mawk"), peak["csv"],
    rate("jsonl"), peak["jsonl"]
  printf "%5.1f %8.1f %4.0f | %s\n", rate("vdt"), generated / median("vdt") / 1e6, peak["vdt"],
    misses ? "MISSED" misses : "met"
}

function print_sizes(title, small, large) {
  if (table != previous)
    printf "\n%s\n%-10s |%13s  MiB |%13s  MiB | ratio\n", title, "spec", small, large
  printf "%-10s |%13.0f %4.0f |%13.0f %4.0f | %5.2f\n", label, cost("small"), peak["small"],
    cost("large"), peak["large"], cost("large") / cost("small")
}

END {
  if (table == "contenders")
    print_contenders()
  else if (table == "length")
    print_sizes("ns an event from CSV, at 10,000 live integer keys.", "1M events", "10M events")
  else
    print_sizes("ns an event from 10M lines of CSV, by open deadlines.", "100 open", "1M open")
}
