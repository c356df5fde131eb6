#!/bin/sh
# correct.sh VEDETTE EXAMPLE SPEC FIRST_SEED LAST_SEED: a correct example raises no alarm.
# shellcheck source=tests/examples/helpers.sh
. "$(dirname "$0")/helpers.sh"

for seed in $(seq "$1" "$2"); do
  check_run 0 "$seed"
done
