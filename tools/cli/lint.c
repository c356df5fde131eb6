/* `vedette lint`: parses and type-checks .vd files, and warns of likely mistakes. */
#include "tools/lint/lint.h"
#include "monitor/lang/network.h"
#include "tools/cli/command.h"
#include "tools/cli/spec_file.h"
#include "tools/view/json.h"
#include "tools/view/words.h"

static struct {
  int is_json;
  int is_strict;
} given;

/* What a file declares and imports. */
struct census {
  size_t actors;
  size_t interfaces;
  size_t messages;
  size_t events;
  size_t specs;
  size_t networks;
  size_t properties; /* with the abstractions */
};

static struct census take_census(const struct unit *unit) {
  const struct schema *schema = unit->schema;
  const struct design *design = unit->design;
  struct census census = {.messages = schema->message_count,
                          .events = unit->event_count,
                          .specs = design ? design->specs.count : unit->spec_count};
  if (design) {
    census.networks = design->networks.count;
    census.properties = design->properties.count + design->abstractions.count;
  }
  for (size_t i = 0; i < schema->protocol_count; i++)
    census.interfaces += schema->protocols[i]->is_interface;
  census.actors = schema->protocol_count - census.interfaces;
  return census;
}

static void add_count(struct text *out, const char *separator, size_t count, const char *noun) {
  vd__text_printf(out, "%s%zu %s%s", separator, count, noun, plural(count));
}

static void print_census(struct text *out, const char *path, struct census census,
                         size_t warning_count) {
  const bool has_actors = census.events == 0 || census.actors + census.interfaces > 0;
  vd__text_escape(out, path, strlen(path));
  vd__text_add(out, ": ok: ");
  if (has_actors) {
    add_count(out, "", census.actors, "actor");
    add_count(out, ", ", census.interfaces, "interface");
    add_count(out, ", ", census.messages, "message");
  }
  if (census.events > 0)
    add_count(out, has_actors ? ", " : "", census.events, "event");
  add_count(out, ", ", census.specs, "spec");
  if (census.networks > 0)
    add_count(out, ", ", census.networks, "network");
  if (census.properties > 0)
    vd__text_printf(out, ", %zu propert%s", census.properties,
                    census.properties == 1 ? "y" : "ies");
  if (warning_count > 0)
    add_count(out, ", ", warning_count, "warning");
  vd__text_add(out, "\n");
}

static void print_warnings(const struct warnings *warnings) {
  for (size_t i = 0; i < warnings->list.count; i++) {
    struct text text = {0};
    print_warning(&text, &warnings->list.items[i]);
    complain_with(&text);
  }
}

/* NULL if memory ran out. */
static json_t *warnings_to_json(const struct warnings *warnings) {
  json_t *list = json_array();
  for (size_t i = 0; i < warnings->list.count; i++) {
    const struct warning *warning = &warnings->list.items[i];
    const struct span span = warning->span;
    json_t *entry =
        json_pack("{s:s, s:o, s:I, s:I, s:s}", "kind", warning->kind, "file",
                  json_from_text(span.source->name), "line", (json_int_t)span.line, "column",
                  (json_int_t)vd__span_column(span), "message", warning->message);
    list = json_extend(list, entry);
  }
  return list;
}

static json_t *file_to_json(const char *path, struct census census,
                            const struct warnings *warnings) {
  return json_pack("{s:o, s:I, s:I, s:I, s:I, s:I, s:I, s:I, s:o}", "file", json_from_text(path),
                   "actors", (json_int_t)census.actors, "interfaces", (json_int_t)census.interfaces,
                   "messages", (json_int_t)census.messages, "events", (json_int_t)census.events,
                   "specs", (json_int_t)census.specs, "networks", (json_int_t)census.networks,
                   "properties", (json_int_t)census.properties, "warnings",
                   warnings_to_json(warnings));
}

static vd_exit_status report_on(const char *path, const struct unit *unit, json_t *entries) {
  struct warnings warnings = {0};
  vd_exit_status status = VD_EXIT_PASS;
  if (!lint_unit(unit, &warnings)) {
    status = complain_of_memory();
  } else if (entries) {
    json_array_append_new(entries, file_to_json(path, take_census(unit), &warnings));
  } else {
    struct text line = {0};
    print_warnings(&warnings);
    print_census(&line, path, take_census(unit), warnings.list.count);
    status = conclude_in_text(&line, status);
  }
  if (status == VD_EXIT_PASS && given.is_strict && warnings.list.count > 0)
    status = VD_EXIT_VIOLATION;
  free_warnings(&warnings);
  return status;
}

/* Adds an entry to `entries`, or without those prints a line. `model` may be NULL. */
static vd_exit_status lint_file(const char *path, const struct model *model, json_t *entries) {
  struct text error = {0};
  struct model_specs specs = {0};
  const bool is_loaded = spec_file_open(&specs, model, path, &error);
  if (!is_loaded && entries)
    json_array_append_new(entries, json_pack("{s:o, s:o}", "file", json_from_text(path), "error",
                                             json_from_text(vd__text_string(&error))));
  const vd_exit_status status =
      is_loaded ? report_on(path, specs.unit, entries) : complain_with(&error);
  model_specs_close(&specs);
  return status;
}

static vd_exit_status lint_files(const char *const *operands, const struct model *model) {
  json_t *entries = given.is_json ? json_array() : NULL;
  if (given.is_json && !entries)
    return complain_of_memory();
  vd_exit_status worst = VD_EXIT_PASS;
  size_t count = 0;
  for (; operands[count]; count++) {
    const vd_exit_status status = lint_file(operands[count], model, entries);
    worst = MAX(worst, status);
    (void)fflush(stdout); /* since a signal may kill the command at the next file */
  }

  const char *verdict = worst == VD_EXIT_BAD_INPUT ? NULL : verdict_name(worst);
  const bool is_reported =
      !entries || (json_array_size(entries) == count &&
                   json_print(json_pack("{s:s*, s:O}", "verdict", verdict, "files", entries)));
  json_decref(entries);
  return is_reported ? worst : complain_of_memory();
}

static vd_exit_status run(const char *const *operands) {
  struct model *model;
  const vd_exit_status status =
      spec_file_model(&model) ? lint_files(operands, model) : VD_EXIT_BAD_INPUT;
  model_free(model);
  return status;
}

const struct command lint_command = {
    .name = "lint",
    .synopsis = "[OPTION...] FILE.vd...",
    .summary = "type-check declarations and specs, and warn of likely mistakes",
    .example = "vedette lint bank.vd",
    .options =
        (struct poptOption[]){
            OPTION_FLAG("json", &given.is_json, "print one JSON object"),
            OPTION_FLAG("strict", &given.is_strict, "exit with 1 if there is a warning"),
            OPTION_TABLE(spec_file_options),
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
