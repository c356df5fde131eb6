/* Writes the typed functions through which programs spawn, send, call and reply. Each packs its
 * arguments and makes one call into the library. */
#include <inttypes.h>

#include "tools/gen/parts.h"

static void write_continuation(struct generator *gen, const struct route *route) {
  const char *done = declare(gen, route->span, route->own_prefix, "vd_done");
  const char *invoke = declare(gen, route->span, route->own_prefix, "vd_invoke");
  const char *result = result_type(gen, route);
  gen_write(gen,
            "\ntypedef void %s(vd_ctx *cx, void *self, int status, const %s *result, "
            "uint64_t tag);\n",
            done, result);
  gen_write(gen,
            "\nstatic inline void %s(vd_any_function *done, vd_ctx *cx, void *self, int status, "
            "const void *result, uint64_t tag) {\n",
            invoke);
  gen_write(gen, "  ((%s *)done)(cx, self, status, %sresult, tag);\n}\n", done,
            route->message->results.count ? gen_format(gen, "(const %s *)", result) : "");
}

static void write_message_types(struct generator *gen, const struct route *route) {
  const struct message *message = route->message;
  write_private_struct(gen, route->span, route->own_prefix, "vd_arguments", &message->parameters);
  write_public_struct(gen, route->span, route->own_prefix, "result", &message->results);
  if (message->has_results) {
    const char *promise = declare(gen, route->span, route->own_prefix, "promise");
    gen_write(gen, "\ntypedef struct %s {\n  vd_promise any;\n} %s;\n", promise, promise);
  }
  write_continuation(gen, route);
}

static void write_alias(struct generator *gen, const struct route *route, const char *suffix) {
  gen_write(gen, "typedef %s_%s %s;\n", route->declared_prefix, suffix,
            declare(gen, route->span, route->own_prefix, suffix));
}

static void write_message_aliases(struct generator *gen, const struct route *route) {
  if (!route->message->has_results)
    return;
  gen_write(gen, "\n");
  if (route->message->results.count > 0)
    write_alias(gen, route, "result");
  write_alias(gen, route, "promise");
}

static const char *declare_stub(struct generator *gen, const struct route *route,
                                const char *verb) {
  return declare(gen, route->span, stub_name(gen, route, verb), NULL);
}

static bool is_bounded(const struct type *type) {
  return type->kind == TYPE_RANGE || type->kind == TYPE_ENUM;
}

static bool can_be_sent_plain(const struct message *message) {
  for (size_t i = 0; i < message->parameters.count; i++) {
    const struct type *type = message->parameters.items[i].type;
    if (!is_plain(type) && !is_bounded(type))
      return false;
  }
  return !message->has_results;
}

/* The condition on which vd_send would refuse the arguments, or "" if it never would. */
static const char *out_of_bounds(struct generator *gen, const struct fields *parameters) {
  const char *const *names = field_names(gen, parameters, PLACE_MEMBER);
  struct text condition = {0};
  for (size_t i = 0; i < parameters->count; i++) {
    const struct type *type = parameters->items[i].type;
    const bool has_low = is_bounded(type) && type->low > INT64_MIN;
    const bool has_high = is_bounded(type) && type->high < INT64_MAX;
    const char *value =
        gen_format(gen, "%sarguments.%s", type->kind == TYPE_ENUM ? "(int)" : "", names[i]);
    if ((has_low || has_high) && condition.length > 0)
      vd__text_add(&condition, " ||\n      ");
    if (has_low)
      vd__text_printf(&condition, "%s < %" PRId64 "%s", value, type->low, has_high ? " || " : "");
    if (has_high)
      vd__text_printf(&condition, "%s > %" PRId64, value, type->high);
  }
  return gen_keep(gen, &condition);
}

static void write_send(struct generator *gen, const struct route *route) {
  const struct fields *parameters = &route->message->parameters;
  const char *first =
      open_sender(gen, route, declare_stub(gen, route, "send"), VD_SITE_SEND, NO_PARAMETERS);
  if (!can_be_sent_plain(route->message)) {
    gen_write(gen, "  return vd_send(%s);\n}\n", first);
    return;
  }
  const char *is_refused = out_of_bounds(gen, parameters);
  if (*is_refused)
    gen_write(gen, "  if (%s)\n    return vd_send(%s);\n", is_refused, first);
  gen_write(gen, "  return vd_send_plain(%s, %s);\n}\n", first,
            parameters->count > 0 ? "sizeof arguments" : "0");
}

static void write_call(struct generator *gen, const struct route *route, const char *verb,
                       vd_site_kind kind) {
  const struct parameters last = {
      gen_format(gen, ", vd_duration timeout, %s_vd_done *done, uint64_t tag",
                 route->declared_prefix),
      "timeout, done, tag"};
  const char *first = open_sender(gen, route, declare_stub(gen, route, verb), kind, last);
  gen_write(gen,
            "  const vd_continuation continuation = {%s_vd_invoke, (vd_any_function *)done, tag};\n"
            "  return vd_%s(%s, timeout, &continuation);\n}\n",
            route->declared_prefix, verb, first);
}

static void write_wait(struct generator *gen, const struct route *route) {
  const bool has_fields = route->message->results.count > 0;
  const char *result = has_fields ? gen_format(gen, ", %s *result", result_type(gen, route)) : "";
  const struct parameters last = {gen_format(gen, ", vd_duration timeout%s", result),
                                  has_fields ? "timeout, result" : "timeout"};
  const char *first = open_sender(gen, route, declare_stub(gen, route, "wait"), VD_SITE_WAIT, last);
  gen_write(gen, "  return vd_wait(%s, timeout, %s);\n}\n", first, has_fields ? "result" : "NULL");
}

static void write_reply(struct generator *gen, const struct route *route) {
  const struct parameters results = as_parameters(gen, &route->message->results);
  const struct parameters promise = {gen_format(gen, ", %s_promise promise", route->own_prefix),
                                     "promise"};
  open_stub(gen,
            &(struct stub){.name = declare_stub(gen, route, "reply"),
                           .span = route->span,
                           .kind = VD_SITE_REPLY,
                           .protocol = route->target,
                           .descriptor = route->descriptor,
                           .fields = &route->message->results,
                           .parameters = join_parameters(gen, promise, results, NO_PARAMETERS)});
  const char *result = write_packing(gen, result_type(gen, route), "result", results);
  gen_write(gen, "  return vd_reply(cx, promise.any, %s, %s);\n}\n", route->descriptor, result);
}

static void write_message(struct generator *gen, const struct protocol *target,
                          const struct message *message) {
  const struct route route = route_to(gen, target, message);
  if (is_inherited(&route)) {
    gen_write(gen, "\n/* %s.%s, from %s */\n", target->name, message->name,
              message->protocol->name);
    write_message_aliases(gen, &route);
  } else {
    gen_write(gen, "\n/* %s.%s */\n", target->name, message->name);
    write_message_types(gen, &route);
  }
  write_send(gen, &route);
  write_call(gen, &route, "call", VD_SITE_CALL);
  write_call(gen, &route, "ask", VD_SITE_ASK);
  write_wait(gen, &route);
  if (message->has_results)
    write_reply(gen, &route);
}

static void write_spawn(struct generator *gen, const struct protocol *actor) {
  write_private_struct(gen, actor->span, actor->name, "vd_parameters", &actor->parameters);
  const struct parameters parameters = as_parameters(gen, &actor->parameters);
  const bool is_named = !actor->is_builtin;
  const struct parameters name =
      is_named ? (struct parameters){", const char *name", "name"} : NO_PARAMETERS;
  const struct parameters ref = {gen_format(gen, ", %s_ref *ref", actor->name), "ref"};
  const char *function = declare(gen, actor->span, actor->name, is_named ? "spawn" : "create");
  open_stub(gen, &(struct stub){.name = function,
                                .span = actor->span,
                                .kind = VD_SITE_SPAWN,
                                .protocol = actor,
                                .descriptor = "NULL",
                                .fields = &actor->parameters,
                                .parameters = join_parameters(gen, name, parameters, ref)});
  const char *type = gen_format(gen, "%s_vd_parameters", actor->name);
  const char *arguments = write_packing(gen, type, "arguments", parameters);
  gen_write(gen, "  return vd_spawn(cx, &%s_vd_class, %s, %s, ref ? &ref->any : NULL);\n}\n",
            actor->name, is_named ? "name" : "NULL", arguments);
}

/* A function of `parameter` that gives `value` the type of a reference to `result`. */
static void write_typing(struct generator *gen, const struct protocol *result, const char *name,
                         const char *parameter, const char *value) {
  gen_write(gen, "\nstatic inline %s_ref %s(%s) {\n", result->name, name, parameter);
  gen_write(gen, "  const %s_ref result = {%s};\n  return result;\n}\n", result->name, value);
}

/* The library exports the tables of its file. */
static void write_extern(struct generator *gen, const struct protocol *protocol, const char *type,
                         const char *suffix, const char *dimension) {
  const char *name = declare(gen, protocol->span, protocol->name, suffix);
  const char *label = symbol_label(gen, protocol, "vd_io_", name);
  gen_write(gen, "extern %s%s %s%s%s;\n", *label ? "VD_API " : "", type, name, dimension, label);
}

void write_heading(struct generator *gen, const struct protocol *protocol) {
  gen_write(gen, "\n/* ---- %s %s ---- */\n", protocol->is_interface ? "interface" : "actor",
            protocol->name);
}

void write_stubs(struct generator *gen, const struct protocol *protocol) {
  const char *name = protocol->name;
  const struct span span = protocol->span;
  write_heading(gen, protocol);
  gen_write(gen, "\n");
  write_extern(gen, protocol, "const vd_protocol", "vd_protocol", "");
  if (protocol->message_count > 0)
    write_extern(gen, protocol, "const vd_message", "vd_messages",
                 gen_format(gen, "[%zu]", protocol->message_count));
  if (!protocol->is_interface) {
    write_extern(gen, protocol, "vd_class", "vd_class", "");
    write_spawn(gen, protocol);
    write_typing(gen, protocol, declare(gen, span, name, "self"), "const vd_ctx *cx",
                 "vd_self(cx)");
  }

  for (size_t i = 0; i < protocol->message_count; i++)
    write_message(gen, protocol, &protocol->messages[i]);
  for (size_t i = 0; i < protocol->interface_count; i++) {
    const struct protocol *interface = protocol->interfaces[i];
    write_typing(gen, interface,
                 declare(gen, span, name, gen_format(gen, "as_%s", interface->name)),
                 gen_format(gen, "%s_ref ref", name), "ref.any");
    for (size_t j = 0; j < interface->message_count; j++)
      write_message(gen, protocol, &interface->messages[j]);
  }
}
