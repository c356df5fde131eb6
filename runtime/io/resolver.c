/* The Resolver actor. */
#include "runtime/io/builtin.h"
#include "runtime/io/lookup.h"

struct Resolver {
  Resolver_resolve_promise promise; /* of the request in hand */
};

static int reply_with_hosts(vd_ctx *cx, const Resolver *self, const struct addresses *found) {
  /* The list, and then its texts. */
  const char **hosts = calloc(found->count, sizeof *hosts + ADDRESS_TEXT_SIZE);
  if (!hosts)
    return VD_ENOMEM;
  char *text = (char *)(hosts + found->count);
  for (size_t i = 0; i < found->count; i++, text += ADDRESS_TEXT_SIZE) {
    vd__address_format_host(&found->items[i], text);
    hosts[i] = text;
  }
  const int error =
      Resolver_reply_resolve(cx, self->promise, 0, (vd_list_string){hosts, found->count});
  free(hosts);
  return error;
}

static void answer(vd_ctx *cx, void *state, int error, struct addresses found) {
  const Resolver *self = state;
  if (!error)
    error = reply_with_hosts(cx, self, &found);
  if (error)
    (void)Resolver_reply_resolve(cx, self->promise, error, (vd_list_string){0});
  free(found.items);
}

void Resolver_on_resolve(vd_ctx *cx, Resolver *self, const char *host,
                         Resolver_resolve_promise promise) {
  self->promise = promise;
  vd__lookup_host(cx, self, host, answer);
}

static const struct vd_builtin builtin = {0};

vd_class Resolver_vd_class = {BUILTIN_CLASS(Resolver), .builtin = &builtin};
