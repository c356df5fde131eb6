/* Writes the sites that `vedette mutate` changes: a macro over each stub, which tells the library
 * the file and line of a call, and a table of the receives and constraints. */
#include <inttypes.h>
#include <string.h>

#include "tools/gen/parts.h"

static const char *const kind_names[] = {
    [VD_SITE_SEND] = "VD_SITE_SEND",   [VD_SITE_CALL] = "VD_SITE_CALL",
    [VD_SITE_ASK] = "VD_SITE_ASK",     [VD_SITE_WAIT] = "VD_SITE_WAIT",
    [VD_SITE_AFTER] = "VD_SITE_AFTER", [VD_SITE_EVERY] = "VD_SITE_EVERY",
    [VD_SITE_REPLY] = "VD_SITE_REPLY", [VD_SITE_SPAWN] = "VD_SITE_SPAWN",
};

/* gen_write would break the line with no backslash. */
static void write_macro(struct generator *gen, const struct stub *stub, const char *wrapper) {
  const char *site = gen_format(gen, "VD_SITE(%s, &%s_vd_protocol, %s)", kind_names[stub->kind],
                                stub->protocol->name, stub->descriptor);
  const char *call = gen_format(gen, "  %s(__VA_ARGS__, %s)", wrapper, site);
  if (strlen(call) > COLUMN_LIMIT)
    call = gen_format(gen, "  %s( \\\n      __VA_ARGS__, %s)", wrapper, site);
  vd__text_printf(gen->out, "#define %s(...) \\\n%s\n", stub->name, call);
}

void keep_site(struct generator *gen, const struct stub *stub) {
  if (gen->is_for_library)
    return;
  struct text *out = gen->out;
  gen->out = &gen->sites;
  const char *wrapper = declare(gen, stub->span, stub->name, "vd_at");
  const char *site = spare_parameter(gen, stub->fields, "site");
  gen_write(gen, "\nstatic inline int %s(vd_ctx *cx%s, const vd_site *%s) {\n", wrapper,
            stub->parameters.declared, site);
  const char *context = gen_format(gen, "vd_at(cx, %s)", site);
  if (stub->kind == VD_SITE_WAIT) /* which refuses a null context */
    context = gen_format(gen, "cx ? %s : NULL", context);
  gen_write(gen, "  return %s(%s, %s);\n}\n", stub->name, context, stub->parameters.values);
  write_macro(gen, stub, wrapper);
  gen->out = out;
}

void write_kept_sites(struct generator *gen) {
  if (gen->sites.length == 0)
    return;
  gen_write(gen, "\n/* ---- sites ---- */\n\n"
                 "/* Each macro adds the file and line of its call, for `vedette mutate`. A\n"
                 " * function passes them on, since an argument may make a call of its own. */\n"
                 "#ifndef VD_NO_SITES\n");
  vd__text_add(gen->out, gen_keep(gen, &gen->sites));
  gen_write(gen, "\n#endif\n");
}

/* A message of the library's has its site at the actor that takes it. */
static void write_row(struct generator *gen, const struct protocol *actor,
                      const struct handled_message *handled, const char *kind) {
  const struct span span = handled->span.source == gen->library ? actor->span : handled->span;
  const char *file = basename(span.source->name);
  gen_write(gen, "    {");
  gen_write_literal(gen, file, strlen(file));
  vd__text_printf(gen->out, ", %" PRIu32 ", 0, %s, &%s_vd_protocol, %s},\n", span.line, kind,
                  actor->name, route_to(gen, actor, handled->message).descriptor);
}

/* Returns how many rows it wrote. */
static size_t write_rows(struct generator *gen, const struct protocol *actor) {
  size_t count = 0;
  for (size_t i = 0; i < actor->handled_count; i++) {
    const bool is_constrained = actor->handled[i].constraint != VD_UNCONSTRAINED;
    write_row(gen, actor, &actor->handled[i], "VD_SITE_RECEIVE");
    if (is_constrained)
      write_row(gen, actor, &actor->handled[i], "VD_SITE_CONSTRAINT");
    count += is_constrained ? 2 : 1;
  }
  return count;
}

static size_t write_declared_sites(struct generator *gen) {
  struct text *out = gen->out;
  struct text rows = {0};
  size_t count = 0;
  gen->out = &rows;
  for (size_t i = 0; i < gen->schema->protocol_count; i++) {
    if (may_implement(gen, gen->schema->protocols[i]))
      count += write_rows(gen, gen->schema->protocols[i]);
  }
  gen->out = out;
  if (count > 0)
    vd__text_printf(out, "\nstatic const vd_site vd_declared_sites[] = {\n%s};\n",
                    gen_keep(gen, &rows));
  return count;
}

void write_site_registration(struct generator *gen) {
  gen_write(gen, "\n/* ==== sites, for `vedette mutate` ==== */\n");
  const size_t count = write_declared_sites(gen);
  gen_write(gen, "\n__attribute__((constructor)) static void vd_register_all_sites(void) {\n"
                 "  static vd_site_table calls = {__start_vd_sites, __stop_vd_sites, NULL};\n"
                 "  vd_register_sites(&calls);\n");
  if (count > 0)
    gen_write(gen,
              "  static vd_site_table declared = {vd_declared_sites, vd_declared_sites + %zu, "
              "NULL};\n  vd_register_sites(&declared);\n",
              count);
  gen_write(gen, "}\n");
}
