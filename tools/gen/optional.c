/* Writes the typed functions for timers, lookup and unit tests. A program can do without any of
 * them, so one whose name is taken is left out, where another would fail the run. */
#include "tools/gen/parts.h"

/* Claims a name, or leaves a comment where its declaration would have been. */
static bool claim(struct generator *gen, struct span span, const char *name) {
  const bool is_free = declare_if_free(gen, span, name);
  if (!is_free)
    gen_write(gen, "\n/* %s is left out: the name is taken. */\n", name);
  return is_free;
}

static void write_timed_send(struct generator *gen, const struct route *route, const char *verb,
                             vd_site_kind kind, const char *duration_word) {
  const char *name = stub_name(gen, route, verb);
  if (!claim(gen, route->span, name))
    return;
  const char *duration = spare_parameter(gen, &route->message->parameters, duration_word);
  const char *timer = spare_parameter(gen, &route->message->parameters, "timer");
  const struct parameters last = {
      gen_format(gen, ", vd_duration %s, vd_timer *%s", duration, timer),
      gen_format(gen, "%s, %s", duration, timer)};
  const char *first = open_sender(gen, route, name, kind, last);
  gen_write(gen, "  return vd_send_%s(%s, %s);\n}\n", verb, first, last.values);
}

/* Returns the name of the struct, or NULL if it is left out. An interface's serves its actors. */
static const char *write_arguments(struct generator *gen, const struct route *route) {
  const char *name = gen_format(gen, "%s_arguments", route->own_prefix);
  if (!claim(gen, route->span, name))
    return NULL;
  const char *original = gen_format(gen, "%s_arguments", route->declared_prefix);
  if (is_inherited(route) && is_optional_for(gen, route->message->span, original))
    gen_write(gen, "\ntypedef %s %s;\n", original, name);
  else
    write_struct(gen, route->span, name, &route->message->parameters, PLACE_C_MEMBER);
  return name;
}

/* Writes a function of a host and a stub, up to its body, and returns the first arguments of its
 * call into the library. */
static const char *open_test_function(struct generator *gen, const struct route *route,
                                      const char *name, const struct fields *fields,
                                      const char *last_parameters) {
  const char *host = spare_parameter(gen, fields, "host");
  const char *stub = spare_parameter(gen, fields, "stub");
  gen_write(gen, "\nstatic inline int %s(vd_ctx *%s, %s_ref %s%s) {\n", name, host,
            route->target->name, stub, last_parameters);
  return gen_format(gen, "%s, %s.any, %s", host, stub, route->descriptor);
}

static void write_took(struct generator *gen, const struct route *route) {
  const bool has_fields = route->message->parameters.count > 0;
  const char *type = has_fields ? write_arguments(gen, route) : "void";
  const char *name = stub_name(gen, route, "took");
  if (!type || !claim(gen, route->span, name))
    return;
  const char *last = has_fields ? gen_format(gen, ", %s *arguments", type) : "";
  const char *first = open_test_function(gen, route, name, &(struct fields){0}, last);
  gen_write(gen, "  return vd_stub_take(%s, %s);\n}\n", first, has_fields ? "arguments" : "NULL");
}

static void write_answer(struct generator *gen, const struct route *route) {
  const char *name = stub_name(gen, route, "answer");
  if (!claim(gen, route->span, name))
    return;
  const struct fields *fields = &route->message->results;
  const struct parameters results = as_parameters(gen, fields);
  const char *first = open_test_function(gen, route, name, fields, results.declared);
  const char *result = write_packing(gen, result_type(gen, route), "result", results);
  gen_write(gen, "  return vd_stub_answer(%s, %s);\n}\n", first, result);
}

static void write_lookup(struct generator *gen, const struct protocol *protocol) {
  const char *name = gen_format(gen, "%s_lookup", protocol->name);
  if (claim(gen, protocol->span, name))
    gen_write(gen,
              "\nstatic inline int %s(vd_ctx *cx, const char *name, %s_ref *ref) {\n"
              "  return vd_lookup_as(cx, name, &%s_vd_protocol, ref ? &ref->any : NULL);\n}\n",
              name, protocol->name, protocol->name);
}

static void write_stub_spawn(struct generator *gen, const struct protocol *protocol) {
  const char *name = gen_format(gen, "%s_stub", protocol->name);
  const char *host = spare_parameter(gen, &(struct fields){0}, "host");
  if (claim(gen, protocol->span, name))
    gen_write(gen,
              "\nstatic inline int %s(vd_ctx *%s, const char *name, %s_ref *ref) {\n"
              "  return vd_stub(%s, &%s_vd_protocol, name, ref ? &ref->any : NULL);\n}\n",
              name, host, protocol->name, host, protocol->name);
}

void write_optional_stubs(struct generator *gen, const struct protocol *protocol) {
  write_heading(gen, protocol);
  write_lookup(gen, protocol);
  write_stub_spawn(gen, protocol);
  for (size_t i = 0; i < protocol->handled_count; i++) {
    const struct route route = route_to(gen, protocol, protocol->handled[i].message);
    write_timed_send(gen, &route, "after", VD_SITE_AFTER, "delay");
    write_timed_send(gen, &route, "every", VD_SITE_EVERY, "period");
    write_took(gen, &route);
    if (route.message->has_results)
      write_answer(gen, &route);
  }
}
