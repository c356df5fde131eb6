/* Loads specs from text and feeds them events written as text. */
#ifndef TESTS_LANG_SUPPORT_H
#define TESTS_LANG_SUPPORT_H

#include <criterion/criterion.h>

#include "base/arena.h"
#include "monitor/lang/instance/instance.h"

#define EXPECT_TEXT(actual, expected)                                                       \
  do {                                                                                      \
    const char *actual_ = (actual);                                                         \
    cr_expect(strcmp(actual_, expected) == 0, "\n--- got:\n%s\n--- expected:\n%s", actual_, \
              expected);                                                                    \
  } while (0)

/* What these return lasts until the test ends. */

const char *format(const char *pattern, ...) PRINTF_LIKE(1, 2);
const char *repeat(const char *piece, size_t count);

/* `pattern` with each number below `count` for its one %zu, end to end. */
const char *numbered(const char *pattern, size_t count);

/* Fails the test unless the text loads. `program` may be NULL. */
const struct unit *load_for(const struct schema *program, const char *text);
const struct unit *load(const char *text);

/* "line:column: cause", or "" if the text loads. */
const char *error_for(const struct schema *program, const char *text);
const char *error_of(const char *text);

/* An instance of a unit's last spec. Actors are numbers, named /1, /2 and so on. Those from 100
 * are not fresh. */
struct run {
  struct witness witness;
  const struct unit *unit;
  const struct spec *spec;
  struct instance *instance;
  struct text log; /* a line for each failure: `kind: message | values` */
  struct failure last;
  uint64_t event_count;
};

/* An event is `verb target Class[.message] values [-> values]`, with spaces between all of its
 * parts. A record is its fields, a list is `[ items ]`, and `-` is an empty string. The class is
 * that of the target, or `?Protocol` for one that stopped long ago. */
struct event parse_event(const struct schema *schema, const char *line, enum verb *verb);

/* `creation` is an event, or NULL for a whole-run spec. */
struct run *start(const char *text, const char *creation);

/* Each returns the failures since the last call. `events` are separated by `;`. */
const char *failures(struct run *run);
const char *feed(struct run *run, const char *events);
const char *obligations(struct run *run);

struct run *copy_run(const struct run *run);
bool same_state(const struct run *a, const struct run *b);

/* The failures of one handler with this body, in a spec with these members. */
const char *run_body(const char *members, const char *body);

/* The cause of the error in the same, without its place. */
const char *body_error(const char *members, const char *body);

#endif
