#!/bin/sh
# soak.sh VEDETTE KV SPEC: monitored, and amid trouble, resident memory stays flat for SOAK_SECONDS.
# shellcheck source=tests/examples/kv/helpers.sh
. "$(dirname "$0")/helpers.sh"

# load SECONDS: also notes the server's resident kilobytes after each round.
load() {
  end=$(($(date +%s) + $1))
  while [ "$(date +%s)" -lt $end ]; do
    benchmark -t set,get,incr -r 10000 -n 20000 -P 16 -d 64
    benchmark -t ping,set,get -r 10000 -n 2000
    benchmark -t get -n 500 -c 10 -k 0
    # These keys never come again.
    seq -f "$(date +%s%N):%g" 2000 | sed 's/.*/SET & v\nDEL &/' | raw >/dev/null
    awk '/^VmRSS/ { print $2 }' "/proc/$server/status" >>"$scratch/resident"
  done
}

trace=''
start --allow-crash
amid_trouble load "${SOAK_SECONDS:-600}"
finish 0
cat "$scratch/live"

# The first third fills the monitor's memory of stopped actors, which is bounded.
awk '{ size[NR] = $1 }
     END {
       third = int(NR / 3)
       if (third < 2) { print "too few rounds"; exit 1 }
       for (i = 1; i <= third; i++) { middle += size[NR - third - i + 1]; last += size[NR - i + 1] }
       printf "resident: %d kB in the middle third, %d kB in the last\n", middle / third, last / third
       exit (last > 1.05 * middle + 1024 * third)
     }' "$scratch/resident" || fail "memory grew: $(xargs <"$scratch/resident")"
