#!/bin/sh
# A mutant that takes memory or time without end is stopped long before its last step.
# shellcheck source=tests/mutate/helpers.sh
. "$(dirname "$0")/helpers.sh"

prepare excess
mutate 0 --schedules 1 --operator MMP --patience 20s -- ./program eat
because 'inconclusive: subtract 1 from rounds in the send of Glutton.eat' 'limit: .* MiB of memory'
says 'survived: add 1 to rounds in the send of Glutton.eat'

mutate 0 --schedules 1 --jobs 1 --operator MMP --patience 400ms -- ./program doze
because 'inconclusive: subtract 1 from rounds in the send of Glutton.doze' 'limit: .* within [0-9.]+ s$'
says 'survived: add 1 to rounds in the send of Glutton.doze'
