#!/bin/sh
# Checks that docs/api.md has every function that programs call and every error code, and no name that the headers lack.
set -eu
cd "$(dirname "$0")/../.."

headers=$(cat include/vedette.h include/vedette/*.h)
# The headers that are left out are contracts with generated code and with other libraries.
functions=$(grep -rhE '^(VD_API|VD_QUICK_API|static inline) ' include \
  --exclude=generated.h --exclude=site.h --exclude=transport.h --exclude=shipping.h |
  sed -n -E 's/^[^(]*\b(vd_[a-z_]+)\(.*/\1/p' | grep -vE '_(sized|at)$')
errors=$(grep -oE '\bVD_E[A-Z_]+' include/vedette/error.h | grep -v '^VD_E\(RROR\|ND_\)')
documented=$(grep -oiE '\bvd_[a-z_]+' docs/api.md | grep -v '^vd_list_') # those are generated
declared=$(echo "$headers" | grep -oiE '\bvd_[a-z_]+')

faults() {
  printf '%s\n' "${functions:?}" "${errors:?}" | grep -vxF "$documented" | sed 's|^|docs/api.md lacks |'
  echo "$documented" | grep -vxF "$declared" | sed 's|^|no header has |'
}

! faults | grep .
