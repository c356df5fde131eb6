#!/bin/sh
# stalls.sh VEDETTE SHOP HOSTS: a replay that cannot go on says who holds it up.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

record plain
replay 3 -- hang
says 'the replay stalls in the turn that begins at event'
replay 3 -- idle
says 'a host thread does not make its next call'
replay 0 --only / -- idle

# Offloaded work has the time that it took off the workers.
program=$1
record offload
replay 0 -- offload
