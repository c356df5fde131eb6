/* `vedette lint`: parses and type-checks .vd files. */
#include "monitor/lang/unit.h"
#include "tools/cli/command.h"
#include "tools/view/json.h"
#include "tools/view/words.h"

static struct { int is_json; } options;

/* What a file declares and imports. */
struct census {
  size_t actors;
  size_t interfaces;
  size_t messages;
  size_t specs;
};

static struct census take_census(const struct unit *unit) {
  const struct schema *schema = unit->schema;
  struct census census = {.messages = schema->message_count, .specs = unit->spec_count};
  for (size_t i = 0; i < schema->protocol_count; i++)
    census.interfaces += schema->protocols[i]->is_interface;
  census.actors = schema->protocol_count - census.interfaces;
  return census;
}

static void print_census(const char *path, struct census census) {
  print_escaped(path);
  printf(": ok: %zu actor%s, %zu interface%s, %zu message%s, %zu spec%s\n", census.actors,
         plural(census.actors), census.interfaces, plural(census.interfaces), census.messages,
         plural(census.messages), census.specs, plural(census.specs));
}

static json_t *census_to_json(const char *path, struct census census) {
  return json_pack("{s:o, s:I, s:I, s:I, s:I}", "file", json_from_text(path), "actors",
                   (json_int_t)census.actors, "interfaces", (json_int_t)census.interfaces,
                   "messages", (json_int_t)census.messages, "specs", (json_int_t)census.specs);
}

/* Adds an entry to `entries`, or without those prints a line. False if the file has an error. */
static bool lint_file(const char *path, json_t *entries) {
  struct text error = {0};
  struct unit *unit = vd__unit_load(path, NULL, &error);
  if (!unit) {
    if (entries)
      json_array_append_new(entries, json_pack("{s:o, s:o}", "file", json_from_text(path), "error",
                                               json_from_text(vd__text_string(&error))));
    complain_with(&error);
    return false;
  }
  if (entries)
    json_array_append_new(entries, census_to_json(path, take_census(unit)));
  else
    print_census(path, take_census(unit));
  vd__unit_free(unit);
  return true;
}

static vd_exit_status run(const char *const *operands) {
  json_t *entries = options.is_json ? json_array() : NULL;
  if (options.is_json && !entries)
    return complain("out of memory");
  bool are_sound = true;
  size_t count = 0;
  for (; operands[count]; count++)
    are_sound &= lint_file(operands[count], entries);

  const bool is_reported =
      !entries || (json_array_size(entries) == count &&
                   json_print(json_pack("{s:s*, s:O}", "verdict", are_sound ? "pass" : NULL,
                                        "files", entries)));
  json_decref(entries);
  if (!is_reported)
    return complain("out of memory");
  return are_sound ? VD_EXIT_PASS : VD_EXIT_BAD_INPUT;
}

const struct command lint_command = {
    .name = "lint",
    .synopsis = "[--json] FILE.vd...",
    .summary = "parse and type-check declarations and specs",
    .example = "vedette lint bank.vd",
    .options =
        (struct poptOption[]){
            {"json", '\0', POPT_ARG_NONE, &options.is_json, 0, "print one JSON object", NULL},
            POPT_TABLEEND,
        },
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
