/* What the writers of a message's typed functions share. */
#include "tools/gen/route.h"

#include "tools/gen/parts.h"

struct route route_to(struct generator *gen, const struct protocol *target,
                      const struct message *message) {
  const struct protocol *owner = message->protocol;
  return (struct route){
      .target = target,
      .message = message,
      .span = target == owner ? message->span : target->span,
      .own_prefix = message_prefix(gen, target, message),
      .declared_prefix = message_prefix(gen, owner, message),
      .descriptor = gen_format(gen, "&%s_vd_messages[%td]", owner->name, message - owner->messages),
  };
}

const char *stub_name(struct generator *gen, const struct route *route, const char *verb) {
  return gen_format(gen, "%s_%s_%s", route->target->name, verb, route->message->name);
}

const char *result_type(struct generator *gen, const struct route *route) {
  return route->message->results.count ? gen_format(gen, "%s_result", route->own_prefix) : "void";
}

const char *write_packing(struct generator *gen, const char *type, const char *variable,
                          struct parameters parameters) {
  if (!*parameters.values)
    return "NULL";
  gen_write(gen, "  const %s %s = {%s};\n", type, variable, parameters.values);
  return gen_format(gen, "&%s", variable);
}

void open_stub(struct generator *gen, const struct stub *stub) {
  gen_write(gen, "\nstatic inline int %s(vd_ctx *cx%s) {\n", stub->name, stub->parameters.declared);
  keep_site(gen, stub);
}

const char *open_sender(struct generator *gen, const struct route *route, const char *name,
                        vd_site_kind kind, struct parameters last) {
  const struct parameters to = {gen_format(gen, ", %s_ref to", route->target->name), "to"};
  const struct parameters parameters = as_parameters(gen, &route->message->parameters);
  open_stub(gen, &(struct stub){.name = name,
                                .span = route->span,
                                .kind = kind,
                                .protocol = route->target,
                                .descriptor = route->descriptor,
                                .fields = &route->message->parameters,
                                .parameters = join_parameters(gen, to, parameters, last)});
  const char *type = gen_format(gen, "%s_vd_arguments", route->declared_prefix);
  return gen_format(gen, "cx, to.any, %s, %s", route->descriptor,
                    write_packing(gen, type, "arguments", parameters));
}
