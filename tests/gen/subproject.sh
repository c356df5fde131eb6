#!/bin/sh
# Another Meson project can build Vedette as a subproject, and generate code with its command.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

mkdir subprojects
ln -s "$(dirname "$INCLUDE_DIR")" subprojects/vedette
cat >meson.build <<'END'
project('user', 'c')
vedette = subproject('vedette')
executable('program', 'main.c', vedette.get_variable('vd_generator').process('user.vd'),
           dependencies: dependency('vedette'))
END
echo 'import "vedette/io.vd"' >user.vd
cat >main.c <<'END'
#include "user.vd.h"
int main(void) {
  vd_ctx *cx;
  return vd_start(NULL, &cx) || File_create(cx, NULL) || vd_finish(cx);
}
END
meson setup out
meson compile -C out
out/program
