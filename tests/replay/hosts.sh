#!/bin/sh
# hosts.sh VEDETTE HOSTS: what happened inside a host's call happens inside that call again.
# shellcheck source=tests/replay/helpers.sh
. "$(dirname "$0")/helpers.sh"

for scene in constrain overload refuse stop; do
  record $scene
  replay 0 -- $scene
  ! grep -q Sanitizer "$scratch/errors" || fail "$scene leaks"
done

# A thread that differs from its records may have been given those of another of its name.
record namesakes
replay 0 -- namesakes
export IS_LATE=1
replay 3 -- namesakes
says 'several threads attach as'
unset IS_LATE
record strangers
export IS_LATE=1
replay 2 -- strangers
unset IS_LATE

# A text that is left out is a change too.
(export IS_NAMELESS=1 && replay 2 -- strangers)
says 'vd_unpublish'
