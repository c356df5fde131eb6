#!/bin/sh
# Runs one process of a workload, for the scripts that include this after setting $build and $scale.
# Each run_ function takes the workload and the threads, and ends the script if the process fails.
# shellcheck disable=SC2154
programs=$build/bench/timed
scratch=$(mktemp -d "$programs/data.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 2' HUP INT PIPE TERM

# Default settings, and the library that the program was linked with.
# shellcheck disable=SC2046 # one word for each name
unset LD_LIBRARY_PATH $(env | sed -n 's/^\(VEDETTE_[A-Z_]*\)=.*/\1/p')

fail() {
  echo "bench: $1 failed" >&2
  cat "$scratch/output" "$scratch/errors" >&2
  exit 1
}

run_process() {
  peak=$("$build/bench/stopwatch" "$scratch/output" "$@" 2>"$scratch/errors" </dev/null) || fail "$*"
  peak=${peak#* }
}

# Further arguments are settings, as VARIABLE=VALUE.
run_vedette() {
  name=$1 workers=$2
  shift 2
  run_process env VEDETTE_THREADS="$workers" "$@" "$programs/workloads" "$name" "$scale"
}

# A third argument of `traced` turns tracing on. Room for a million processes costs memory, so only
# the workloads that need it have it.
run_erlang() {
  case $1 in
    fork-join | skynet | chain | idle) room=$(awk "BEGIN { printf \"%d\", 1200000 * $scale + 65536 }") ;;
    *) room=262144 ;;
  esac
  workers=$(workers_for "$1" "$2")
  run_process env ERL_CRASH_DUMP_SECONDS=0 erl +S "$workers:$workers" +P "$room" -noshell \
    -pa "$programs/erlang" -run workloads main "$1" "$scale" ${3:+"$3"}
}

run_caf() {
  run_process "$programs/caf/workloads" "$1" "$scale" "$(workers_for "$1" "$2")"
}

# Our own program multiplies its workers itself.
workers_for() {
  if [ "$1" = crowded ]; then echo $((8 * $2)); else echo "$2"; fi
}

# keep LABEL: adds what the last process printed to the samples, after LABEL and its peak KiB.
keep() {
  sed "s/^/$1 $peak /" "$scratch/output" >>"$scratch/samples"
}
