#!/bin/sh
# hosts.sh VEDETTE HOSTS: what happened inside a host's call happens inside that call again.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

for scene in constrain overload stop; do
  record $scene
  replay 0 -- $scene
done
