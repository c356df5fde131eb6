/* Adds colour as text is printed, so that whatever words a report need not know where it goes. */
#include "tools/colour.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define PLAIN "\033[0m"

/* Each counts at the start of a line, or after a place. */
static const struct keyword {
  const char *word;
  const char *followers; /* one of which comes next */
  const char *colour;
} keywords[] = {
    {"pass", ":", GREEN}, {"violation", ": ", RED}, {"inconclusive", ": ", YELLOW},
    {"error", ":", RED},  {"warning", ":", YELLOW},
};

/* A part of a line. It is empty if there is nothing to colour. */
struct stretch {
  const char *start;
  size_t length;
  const char *colour;
};

bool wants_colour(FILE *stream) {
  const char *refusal = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  return !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0) &&
         isatty(fileno(stream));
}

static struct stretch keyword_at(const char *start) {
  for (const struct keyword *each = keywords; each < keywords + COUNT_OF(keywords); each++) {
    const size_t length = strlen(each->word);
    if (strncmp(start, each->word, length) == 0 && strspn(start + length, each->followers) > 0)
      return (struct stretch){start, length, each->colour};
  }
  return (struct stretch){start, 0, NULL};
}

/* An excerpt's lines have a margin of spaces and digits, and then a bar. Other lines that are
 * indented are details, such as values. */
static struct stretch find_stretch(const char *line, const char *end) {
  static const char prefix[] = "vedette: ";
  const char *bar = line + strspn(line, " 0123456789");
  if (*bar == '|') {
    const char *caret = bar + 1 + strspn(bar + 1, " ");
    const bool is_mark = *caret == '^' && caret + strspn(caret, "^~") == end;
    return (struct stretch){caret, is_mark ? (size_t)(end - caret) : 0, GREEN};
  }
  const bool has_prefix = strncmp(line, prefix, strlen(prefix)) == 0;
  const struct stretch first = keyword_at(has_prefix ? line + strlen(prefix) : line);
  const char *colon = memmem(line, (size_t)(end - line), ": ", 2);
  return first.length > 0 || *line == ' ' || !colon ? first : keyword_at(colon + 2);
}

void add_coloured(struct text *out, const char *lines) {
  while (*lines) {
    const char *end = strchrnul(lines, '\n');
    const struct stretch stretch = find_stretch(lines, end);
    if (stretch.length > 0) {
      vd__text_append(out, lines, (size_t)(stretch.start - lines));
      vd__text_printf(out, "%s%.*s" PLAIN, stretch.colour, (int)stretch.length, stretch.start);
      lines = stretch.start + stretch.length;
    }
    end += *end == '\n';
    vd__text_append(out, lines, (size_t)(end - lines));
    lines = end;
  }
}

void print_coloured(FILE *stream, const char *lines) {
  struct text coloured = {0};
  if (wants_colour(stream))
    add_coloured(&coloured, lines);
  fputs(coloured.length > 0 && !coloured.failed ? coloured.bytes : lines, stream);
  vd__text_free(&coloured);
}
