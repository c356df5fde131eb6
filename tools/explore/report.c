/* A search's finding and verdict, as text and as JSON. */
#include "tools/explore/report.h"

#include <inttypes.h>
#include <string.h>

#include "tools/view/json.h"
#include "tools/view/words.h"

enum { OUTPUT_LINES = 12 };

static void add_escaped(struct text *out, const char *string) {
  vd__text_escape(out, string, strlen(string));
}

static void print_story(struct text *out, const struct story *story) {
  if (story->count > 0)
    vd__text_add(out, "\nthe events that led to it:\n");
  if (story_first(story) > 0)
    vd__text_printf(out, "%8s(%" PRIu64 " earlier)\n", "", story_first(story));
  for (uint64_t i = story_first(story); i < story->count; i++) {
    const struct story_line *line = story_line(story, i);
    if (line->is_aside)
      vd__text_printf(out, "%8s%s\n", "", vd__text_string(&line->text));
    else
      vd__text_printf(out, "%6" PRIu64 "  %s\n", line->event, vd__text_string(&line->text));
  }
}

/* A sanitizer's report says most at its start. */
static const char *start_of_output(const struct text *output) {
  const char *start = vd__text_string(output);
  const char *report = strstr(start, "==ERROR: ");
  const char *at = report ? report : start + output->length - 1;
  for (int lines = report ? 1 : OUTPUT_LINES; at > start; at--)
    if (at[-1] == '\n' && --lines == 0)
      break;
  return at;
}

static void print_output(struct text *out, const struct text *output) {
  if (output->length == 0)
    return;
  vd__text_add(out, "\nthe program printed:\n");
  const char *const end = output->bytes + output->length;
  const char *line = start_of_output(output);
  for (int count = 0; count < OUTPUT_LINES && line < end; count++) {
    const char *newline = memchr(line, '\n', (size_t)(end - line));
    const size_t length = (size_t)((newline ? newline : end) - line);
    vd__text_add(out, "  | ");
    vd__text_escape(out, line, length);
    vd__text_add(out, "\n");
    line += length + 1;
  }
}

/* As a shell would need it. */
static void print_word(struct text *out, const char *word) {
  const bool is_plain = *word && !word[strcspn(word, " \t\n'\"\\$`&|;<>()*?[]{}#~!")];
  vd__text_add(out, is_plain ? " " : " '");
  for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1) {
    vd__text_escape(out, word, (size_t)(quote - word));
    vd__text_add(out, "'\\''");
  }
  add_escaped(out, word);
  vd__text_add(out, is_plain ? "" : "'");
}

/* A program may name its own specs. */
static void print_replay(struct text *out, const struct search *search,
                         const struct evidence *evidence) {
  const struct discovery *discovery = search->discovery;
  const char *spec = search->settings->spec;
  if (!spec && discovery->outcome.finding == FINDING_VIOLATION && *discovery->wording.file)
    spec = discovery->wording.file;
  vd__text_add(out, "\nto run it again: vedette replay");
  if (spec) {
    vd__text_add(out, " --spec");
    print_word(out, spec);
  }
  print_word(out, vd__text_string(&evidence->trace));
  vd__text_add(out, " --");
  for (const char *const *word = search->settings->command; *word; word++)
    print_word(out, *word);
  vd__text_add(out, "\n");
  if (spec && strcmp(discovery->wording.kind, "obligation") == 0)
    vd__text_add(out, "to stop in gdb where it was opened, add --until violation\n");
  else if (discovery->outcome.finding_event > 0)
    vd__text_printf(out, "to stop there in gdb, add --until %" PRIu64 "\n",
                    discovery->outcome.finding_event);
}

static void print_finding(struct text *out, const struct search *search,
                          const struct evidence *evidence) {
  const struct discovery *discovery = search->discovery;
  const char *text = discovery->wording.text;
  vd__text_add(out,
               strncmp(text, "vedette: ", strlen("vedette: ")) == 0 ? strchr(text, ' ') + 1 : text);
  print_story(out, &evidence->story);
  if (is_death(discovery->outcome.finding))
    print_output(out, &evidence->output);
  if (discovery->has_dozed)
    vd__text_add(out, "\na host slept, which orders nothing here: actors run only while hosts are "
                      "in vd_ calls\n");
  print_replay(out, search, evidence);
}

static void print_coverage(struct text *out, const struct search *search) {
  const uint64_t count = search->schedule_count;
  vd__text_printf(out, "nothing found in %" PRIu64 " schedule%s", count, plural(count));
  if (search->doubt != DOUBT_NONE)
    vd__text_printf(out, ", but %s", vd__text_string(&search->doubt_text));
  else if (!search->settings->rules.is_exhaustive)
    vd__text_add(out, "; this verdict covers only the schedules tried");
  else
    vd__text_printf(out, ", which cover every delivery order%s",
                    search->has_drawn ? ", for one sequence of vd_random" : "");
  if (search->doubt == DOUBT_NONE && search->clash.length > 0)
    vd__text_printf(out,
                    "; that is with --jobs 1, since runs at once seem to disturb one another: %s",
                    vd__text_string(&search->clash));
}

static void print_verdict(struct text *out, const struct search *search) {
  const struct discovery *discovery = search->discovery;
  if (!discovery) {
    print_coverage(out, search);
    return;
  }
  const size_t length = discovery->choices.count;
  vd__text_printf(out, "%s in schedule %" PRIu64 ", after %zu step%s", discovery->wording.kind,
                  discovery->schedule, length, plural(length));
  if (length < discovery->first_length)
    vd__text_printf(out, ", shrunk from %" PRIu32, discovery->first_length);
}

void report_print(struct text *out, const struct search *search, const struct evidence *evidence) {
  if (search->discovery)
    print_finding(out, search, evidence);
  else if (!search->has_spec)
    vd__text_add(out, "no spec was checked; pass one with --spec\n");
  vd__text_printf(out, "%s: ", verdict_name(search_verdict(search)));
  print_verdict(out, search);
  vd__text_add(out, "\n");
}

static json_t *optional_text(const char *text) {
  return *text ? json_from_text(text) : NULL;
}

static json_t *finding_to_json(const struct discovery *discovery, const struct evidence *evidence) {
  const struct wording *wording = &discovery->wording;
  const struct story *story = &evidence->story;
  const unsigned line = discovery->outcome.finding_line;
  json_t *history = json_array();
  for (uint64_t i = story_first(story); i < story->count; i++)
    history = json_extend(
        history, json_pack("{s:I, s:o}", "event", (json_int_t)story_line(story, i)->event, "text",
                           json_from_text(vd__text_string(&story_line(story, i)->text))));
  // clang-format off
  return json_pack("{s:o?, s:s, s:o, s:I, s:o*, s:o*, s:I, s:I, s:o, s:o*}",
                   "spec", optional_text(wording->spec),
                   "kind", wording->kind,
                   "message", json_from_text(wording->message),
                   "event", (json_int_t)discovery->outcome.finding_event,
                   "file", optional_text(wording->file),
                   "line", line ? json_integer(line) : NULL,
                   "schedule", (json_int_t)discovery->schedule,
                   "steps", (json_int_t)discovery->choices.count,
                   "history", history,
                   "output", optional_text(vd__text_string(&evidence->output)));
  // clang-format on
}

json_t *report_to_json(const struct search *search, const struct evidence *evidence) {
  const struct discovery *discovery = search->discovery;
  const vd_exit_status verdict = search_verdict(search);
  struct text message = {0};
  print_verdict(&message, search);
  json_t *violations = json_array();
  json_t *reasons = json_array();
  if (discovery)
    violations = json_extend(violations, finding_to_json(discovery, evidence));
  else if (verdict == VD_EXIT_INCONCLUSIVE)
    reasons = json_extend(reasons, json_from_text(vd__text_string(&search->doubt_text)));
  // clang-format off
  json_t *object = json_pack("{s:s, s:o, s:I, s:b, s:o, s:o, s:o*, s:o*}",
      "verdict", verdict_name(verdict),
      "message", json_from_text(vd__text_string(&message)),
      "schedules", (json_int_t)search->schedule_count,
      "exhaustive", verdict == VD_EXIT_PASS && search->settings->rules.is_exhaustive,
      "violations", violations,
      "inconclusive", reasons,
      "events", discovery ? json_integer((json_int_t)discovery->outcome.event_count) : NULL,
      "trace", discovery ? json_from_text(vd__text_string(&evidence->trace)) : NULL);
  // clang-format on
  vd__text_free(&message);
  return object;
}
