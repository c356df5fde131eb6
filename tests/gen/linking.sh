#!/bin/sh
# A program and the library agree on the address of each table of io.vd, however they are linked.
# shellcheck source=tests/gen/helpers.sh
. "$(dirname "$0")/helpers.sh"

printf 'import "vedette/io.vd"\nactor Client is Reader {}\n' >client.vd
printf 'import "client.vd"\nspec Opens for Client {}\n' >second.vd
cat >main.c <<'END'
#include "client.vd.h"
struct Client {};
VD_CLASS(Client);
void Client_on_received(vd_ctx *cx, Client *self, Socket_ref socket, vd_bytes data) {}
void Client_on_ended(vd_ctx *cx, Client *self, Socket_ref socket, int64_t error) {}

static bool tables_agree(void) {
  return File_vd_class.protocol == &File_vd_protocol &&
         File_vd_protocol.messages == File_vd_messages &&
         File_vd_messages[1].protocol == &File_vd_protocol &&
         File_vd_protocol.module == Client_vd_protocol.module->imports[0] &&
         File_vd_protocol.module->protocols[0] == Client_vd_protocol.interfaces[0];
}

int main(void) {
  vd_ctx *cx;
  File_ref file;
  File_open_result opened;
  return !tables_agree() || vd_start(NULL, &cx) || File_create(cx, &file) ||
         File_wait_open(cx, file, "main.c", FileMode_Read, VD_SECONDS(20), &opened) ||
         opened.error || vd_finish(cx);
}
END
"$VEDETTE" gen client.vd
"$VEDETTE" gen second.vd

# Both sources register the builtin classes. Code that is not PIC copies the tables that it names.
for way in 'build -fno-pic -no-pie' 'build -fPIE -pie' 'build -fPIC' build_static; do
  $way -O2 main.c client.vd.c second.vd.c
  rm -f run.vdt
  VEDETTE_SPEC=second.vd VEDETTE_TRACE=run.vdt ./program || fail "$way"
done
"$VEDETTE" check second.vd run.vdt

echo 'actor File {}' >ordinary.vd
expect_failure 'an ordinary actor here, but the builtin actor' "$VEDETTE" check ordinary.vd run.vdt
