/* What the writers of a message's typed functions share. */
#ifndef TOOLS_GEN_ROUTE_H
#define TOOLS_GEN_ROUTE_H

#include "tools/gen/names.h"

/* One message, as sent through a reference to `target`. Its types and its vd_message belong to the
 * protocol that declares it, which may be an interface of the target. */
struct route {
  const struct protocol *target;
  const struct message *message;
  struct span span;
  const char *own_prefix;
  const char *declared_prefix;
  const char *descriptor;
};

/* A function that spawns, sends or replies. */
struct stub {
  const char *name;
  struct span span;
  vd_site_kind kind;
  const struct protocol *protocol;
  const char *descriptor;       /* of its message, or "NULL" */
  const struct fields *fields;  /* of its payload */
  struct parameters parameters; /* that follow `cx` */
};

struct route route_to(struct generator *gen, const struct protocol *target,
                      const struct message *message);

static inline bool is_inherited(const struct route *route) {
  return route->target != route->message->protocol;
}

/* `Account_send_deposit`, for the verb `send`. */
const char *stub_name(struct generator *gen, const struct route *route, const char *verb);

const char *result_type(struct generator *gen, const struct route *route);

/* Writes a variable that holds the parameters, and returns its address as C spells it. */
const char *write_packing(struct generator *gen, const char *type, const char *variable,
                          struct parameters parameters);

/* Writes a stub up to its body, and gives its calls sites. */
void open_stub(struct generator *gen, const struct stub *stub);

/* Writes a function that sends the message, up to its call into the library, and returns that
 * call's first arguments. `last` has the parameters that follow the message's. */
const char *open_sender(struct generator *gen, const struct route *route, const char *name,
                        vd_site_kind kind, struct parameters last);

#endif
