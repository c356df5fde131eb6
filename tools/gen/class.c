/* Writes the prototypes of an actor's handlers, and the functions that unpack payloads for them.
 * Those are static inline and only VD_CLASS uses them, so nothing else needs a handler to link. */
#include "tools/gen/parts.h"

static bool is_constrained(const struct handled_message *handled) {
  return handled->constraint != VD_UNCONSTRAINED;
}

/* Claims the name of a function that implements `actor`, and returns its declarator. */
static const char *declare_function(struct generator *gen, const struct protocol *actor,
                                    struct span span, const char *suffix, const char *parameters) {
  const char *name = declare(gen, span, actor->name, suffix);
  return gen_format(gen, "%s(%s)%s", name, parameters, symbol_label(gen, actor, "vd__io_", name));
}

static void write_handler_prototypes(struct generator *gen, const struct protocol *actor,
                                     const struct handled_message *handled) {
  const struct message *message = handled->message;
  const struct span span = message->protocol == actor ? message->span : actor->span;
  const char *prefix = message_prefix(gen, actor, message);
  const char *parameters = as_parameters(gen, &message->parameters).declared;
  const char *promise = message->has_results ? gen_format(gen, ", %s_promise promise", prefix) : "";
  gen_write(gen, "void %s;\n",
            declare_function(
                gen, actor, span, gen_format(gen, "on_%s", message->name),
                gen_format(gen, "vd_ctx *cx, %s *self%s%s", actor->name, parameters, promise)));
  if (is_constrained(handled))
    gen_write(gen, "bool %s;\n",
              declare_function(gen, actor, span, gen_format(gen, "%s_disabled", message->name),
                               gen_format(gen, "const %s *self%s", actor->name, parameters)));
}

static void write_prototypes(struct generator *gen, const struct protocol *actor) {
  const char *name = actor->name;
  const bool is_init_optional = actor->parameters.count == 0 && !actor->is_builtin;
  if (actor->is_builtin)
    gen_write(gen, "\n/* What the library defines, beside %s_vd_class. */\n", name);
  else
    gen_write(gen, "\n/* What a program with VD_CLASS(%s) defines.%s */\n", name,
              is_init_optional ? " It may leave out init." : "");
  const char *parameters = as_parameters(gen, &actor->parameters).declared;
  gen_write(gen, "void %s%s;\n",
            declare_function(gen, actor, actor->span, "init",
                             gen_format(gen, "vd_ctx *cx, %s *self%s", name, parameters)),
            is_init_optional ? " __attribute__((weak))" : "");
  for (size_t i = 0; i < actor->handled_count; i++)
    write_handler_prototypes(gen, actor, &actor->handled[i]);
  for (size_t i = 0; i < actor->probes.count; i++) {
    const struct field *probe = &actor->probes.items[i];
    const char *function =
        declare_function(gen, actor, probe->span, gen_format(gen, "probe_%s", probe->name),
                         gen_format(gen, "const %s *self", name));
    gen_write(gen, "%s;\n", c_declaration(gen, probe->type, function));
  }
}

/* Writes a typed view of `payload`, and returns its members as further arguments of a call. */
static const char *write_unpacking(struct generator *gen, const char *indent, const char *type,
                                   const struct fields *fields) {
  if (fields->count > 0)
    gen_write(gen, "%sconst %s *arguments = (const %s *)payload;\n", indent, type, type);
  const char *const *names = field_names(gen, fields, PLACE_MEMBER);
  struct text members = {0};
  for (size_t i = 0; i < fields->count; i++)
    vd__text_printf(&members, ", arguments->%s", names[i]);
  return gen_keep(gen, &members);
}

static void write_init(struct generator *gen, const struct protocol *actor) {
  const char *name = actor->name;
  gen_write(gen, "\nstatic inline void %s(vd_ctx *cx, void *self, const void *payload) {\n",
            declare(gen, actor->span, name, "vd_init"));
  if (actor->parameters.count == 0)
    gen_write(gen, "  (void)payload;\n");
  const char *type = gen_format(gen, "%s_vd_parameters", name);
  const char *members = write_unpacking(gen, "  ", type, &actor->parameters);
  gen_write(gen, "  %s_init(cx, (%s *)self%s);\n}\n", name, name, members);
}

static const char *open_case(struct generator *gen, const struct protocol *actor, size_t handler) {
  const struct message *message = actor->handled[handler].message;
  const char *prefix = message_prefix(gen, message->protocol, message);
  gen_write(gen, "  case %zu: {\n", handler);
  return write_unpacking(gen, "    ", gen_format(gen, "%s_vd_arguments", prefix),
                         &message->parameters);
}

static void write_handle(struct generator *gen, const struct protocol *actor) {
  const char *name = actor->name;
  bool uses_payload = false;
  bool uses_promise = false;
  for (size_t i = 0; i < actor->handled_count; i++) {
    uses_payload |= actor->handled[i].message->parameters.count > 0;
    uses_promise |= actor->handled[i].message->has_results;
  }
  gen_write(gen,
            "\nstatic inline void %s(vd_ctx *cx, void *self, uint32_t handler, "
            "const void *payload, vd_promise any) {\n%s%s  switch (handler) {\n",
            declare(gen, actor->span, name, "vd_handle"), uses_payload ? "" : "  (void)payload;\n",
            uses_promise ? "" : "  (void)any;\n");
  for (size_t i = 0; i < actor->handled_count; i++) {
    const struct message *message = actor->handled[i].message;
    const char *members = open_case(gen, actor, i);
    if (message->has_results)
      gen_write(gen, "    const %s_promise promise = {any};\n",
                message_prefix(gen, actor, message));
    gen_write(gen, "    %s_on_%s(cx, (%s *)self%s%s);\n    break;\n  }\n", name, message->name,
              name, members, message->has_results ? ", promise" : "");
  }
  gen_write(gen, "  }\n}\n");
}

static void write_disabled(struct generator *gen, const struct protocol *actor) {
  const char *name = actor->name;
  bool uses_payload = false;
  for (size_t i = 0; i < actor->handled_count; i++) {
    if (is_constrained(&actor->handled[i]))
      uses_payload |= actor->handled[i].message->parameters.count > 0;
  }
  gen_write(gen,
            "\nstatic inline bool %s(const void *self, uint32_t handler, const void *payload) {\n"
            "%s  switch (handler) {\n",
            declare(gen, actor->span, name, "vd_disabled"),
            uses_payload ? "" : "  (void)payload;\n");
  for (size_t i = 0; i < actor->handled_count; i++) {
    if (!is_constrained(&actor->handled[i]))
      continue;
    const char *members = open_case(gen, actor, i);
    gen_write(gen, "    return %s_disabled((const %s *)self%s);\n  }\n",
              message_prefix(gen, actor, actor->handled[i].message), name, members);
  }
  gen_write(gen, "  }\n  return false;\n}\n");
}

static void write_probe(struct generator *gen, const struct protocol *actor) {
  const char *name = actor->name;
  const char *const *members = field_names(gen, &actor->probes, PLACE_MEMBER);
  gen_write(gen, "\nstatic inline void %s(const void *self, void *payload) {\n",
            declare(gen, actor->span, name, "vd_probe"));
  gen_write(gen, "  %s_vd_probes *probes = (%s_vd_probes *)payload;\n", name, name);
  for (size_t i = 0; i < actor->probes.count; i++)
    gen_write(gen, "  probes->%s = %s_probe_%s((const %s *)self);\n", members[i], name,
              actor->probes.items[i].name, name);
  gen_write(gen, "}\n");
}

static void write_describe(struct generator *gen, const struct protocol *actor) {
  const char *name = actor->name;
  gen_write(gen, "\nstatic inline void %s(vd_class *implementation) {\n",
            declare(gen, actor->span, name, "vd_describe"));
  gen_write(gen, "  implementation->protocol = &%s_vd_protocol;\n", name);
  if (actor->parameters.count == 0)
    gen_write(gen, "  if (%s_init)\n  ", name);
  gen_write(gen, "  implementation->init = %s_vd_init;\n", name);
  if (actor->handled_count > 0)
    gen_write(gen, "  implementation->handle = %s_vd_handle;\n", name);
  if (has_constraints(actor))
    gen_write(gen, "  implementation->disabled = %s_vd_disabled;\n", name);
  if (actor->probes.count > 0)
    gen_write(gen, "  implementation->probe = %s_vd_probe;\n", name);
  gen_write(gen, "}\n");
}

bool has_constraints(const struct protocol *protocol) {
  for (size_t i = 0; i < protocol->handled_count; i++) {
    if (is_constrained(&protocol->handled[i]))
      return true;
  }
  return false;
}

void write_class(struct generator *gen, const struct protocol *actor) {
  static const char *const defined_by_macro[] = {"vd_options", "vd_chosen", "vd_fini", "vd_stopped",
                                                 "vd_register"};
  for (size_t i = 0; i < COUNT_OF(defined_by_macro); i++)
    declare(gen, actor->span, actor->name, defined_by_macro[i]);

  write_private_struct(gen, actor->span, actor->name, "vd_probes", &actor->probes);
  write_prototypes(gen, actor);
  gen_write(gen, "\n/* What the class of %s uses. */\n", actor->name);
  write_init(gen, actor);
  if (actor->handled_count > 0)
    write_handle(gen, actor);
  if (has_constraints(actor))
    write_disabled(gen, actor);
  if (actor->probes.count > 0)
    write_probe(gen, actor);
  if (!actor->is_builtin)
    write_describe(gen, actor);
}
