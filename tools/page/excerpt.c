/* Picks the lines of a spec that explain a finding. */
#include "tools/page/excerpt.h"

#include "tools/view/json.h"

enum { COMMENT_LINES = 4, LINES_BEFORE = 6, LINES_AFTER = 2, LINE_BYTES = 400 };

struct line {
  const char *start;
  unsigned number;
};

static struct line line_after(struct line line) {
  const char *end = strchrnul(line.start, '\n');
  return (struct line){*end ? end + 1 : end, line.number + 1};
}

/* Not for the first. */
static struct line line_before(const struct source *source, struct line line) {
  const char *end = memrchr(source->bytes, '\n', (size_t)(line.start - 1 - source->bytes));
  return (struct line){end ? end + 1 : source->bytes, line.number - 1};
}

static struct line line_numbered(const struct source *source, unsigned number) {
  struct line line = {source->bytes, 1};
  while (line.number < number && *line_after(line).start)
    line = line_after(line);
  return line;
}

static const char *skip_indentation(struct line line) {
  return line.start + strspn(line.start, " \t");
}

static bool is_comment(struct line line) {
  return strncmp(skip_indentation(line), "//", 2) == 0;
}

static bool has_text(struct line line) {
  return strcspn(skip_indentation(line), "\n") > 0;
}

/* Goes up over at most `most` lines that pass the test. */
static struct line go_up(const struct source *source, struct line line, unsigned most,
                         bool (*passes)(struct line)) {
  for (; most > 0 && line.number > 1 && passes(line_before(source, line)); most--)
    line = line_before(source, line);
  return line;
}

static json_t *line_to_json(struct line line) {
  const size_t length = strcspn(line.start, "\n");
  struct text text = {0};
  const char *at = line.start;
  for (; *at == '\t'; at++)
    vd__text_add(&text, "  ");
  vd__text_escape(&text, at, length - (size_t)(at - line.start));
  json_t *json = json_pack("[I, o]", (json_int_t)line.number, json_from_start(&text, LINE_BYTES));
  vd__text_free(&text);
  return json;
}

/* Stops early at a blank line. */
static json_t *add_lines(json_t *lines, struct line line, unsigned last) {
  for (; line.number <= last && has_text(line); line = line_after(line))
    lines = json_extend(lines, line_to_json(line));
  return lines;
}

static const struct spec *spec_named(const struct unit *unit, const char *name) {
  for (size_t i = 0; name && i < unit->spec_count; i++)
    if (strcmp(unit->specs[i].name, name) == 0)
      return &unit->specs[i];
  return NULL;
}

/* NULL if there is none. */
static const struct source *source_named(const struct unit *unit, const char *name) {
  for (size_t i = 0; name && i < unit->file_count; i++)
    if (strcmp(unit->files[i]->source->name, name) == 0)
      return unit->files[i]->source;
  return NULL;
}

json_t *excerpt_for(const struct unit *unit, const vd_report *report) {
  const struct spec *spec = spec_named(unit, report->spec);
  const struct source *source = source_named(unit, report->file);
  json_t *lines = json_array();
  if (!spec || !source)
    return lines;
  unsigned reach = LINES_BEFORE;

  /* Otherwise the failure is inside a function that is declared elsewhere. */
  if (source == spec->span.source && report->line >= spec->span.line) {
    const struct line header = line_numbered(source, spec->span.line);
    lines = add_lines(lines, go_up(source, header, COMMENT_LINES, is_comment), header.number);
    if (report->line == header.number)
      return lines;
    reach = MIN(reach, report->line - header.number - 1);
  }
  return add_lines(lines, go_up(source, line_numbered(source, report->line), reach, has_text),
                   report->line + LINES_AFTER);
}
