/* Runs the command as a user would, from a shell. */
#include "tests/cli/shell.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct text standard_output;
struct text standard_error;
static json_t *json;

static void forget_last_run(void) {
  vd__text_free(&standard_output);
  vd__text_free(&standard_error);
  json_decref(json);
  json = NULL;
}

void enter_shell(void) {
  set_up();
  MUST(symlink(TRACE_TESTS "/shop.vd", "shop.vd") == 0);
  MUST(setenv("VEDETTE", VEDETTE_COMMAND, true) == 0);
  record_story("run.vdt");
}

void enter_shell_with_logs(void) {
  enter_shell();
  write_text("files.vd", "event open(file: string)\n"
                         "event close(file: string)\n"
                         "spec Files {\n"
                         "  var opened: set<string>\n"
                         "  on open(f) { opened += f }\n"
                         "  on close(f) { take opened[f] }\n"
                         "  eventually empty opened\n"
                         "}\n");
  write_text("good.csv", "open,a\nclose,a\n");
  write_text("bad.csv", "\x1b[2J\nopne,a\nopne,b\nclose,a\n");
}

void leave_shell(void) {
  forget_last_run();
  tear_down();
}

static void expect_part(const char *line, const struct text *stream, const char *part) {
  const char *whole = vd__text_string(stream);
  cr_expect(part ? strstr(whole, part) != NULL : *whole == '\0', "`%s` wrote \"%s\", not \"%s\"",
            line, whole, part ? part : "");
}

void expect_run(const char *line, int status, const char *output_part, const char *error_part) {
  struct text script = {0};
  vd__text_printf(&script, "vedette() { \"$VEDETTE\" \"$@\"; }; (%s) </dev/null >.out 2>.err",
                  line);
  /* NOLINTNEXTLINE(cert-env33-c): the tests are shell command lines of our own. */
  const int outcome = system(script.bytes);
  vd__text_free(&script);
  forget_last_run();
  standard_output = read_file(".out");
  standard_error = read_file(".err");
  cr_expect(WIFEXITED(outcome) && WEXITSTATUS(outcome) == status, "`%s` gave %d, not %d", line,
            WEXITSTATUS(outcome), status);
  expect_part(line, &standard_output, output_part);
  expect_part(line, &standard_error, error_part);
}

json_t *printed_json(void) {
  json_error_t error;
  if (!json)
    json = json_loads(vd__text_string(&standard_output), 0, &error);
  cr_assert_not_null(json, "not one JSON value: %s", vd__text_string(&standard_output));
  return json;
}

void expect_json(const char *key, const char *expected) {
  json_t *wanted = json_loads(expected, JSON_DECODE_ANY, NULL);
  json_t *holder = json_object_get(printed_json(), key)
                       ? printed_json()
                       : json_array_get(json_object_get(printed_json(), "violations"), 0);
  cr_expect(json_equal(json_object_get(holder, key), wanted), "%s is not %s in %s", key, expected,
            standard_output.bytes);
  json_decref(wanted);
}

void write_text(const char *path, const char *text) {
  write_file(path, text, strlen(text));
}
