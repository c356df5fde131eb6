/* Takes the values of an export out of untrusted JSON: the reverse of to_json.h. */
#ifndef TOOLS_INPUT_FROM_JSON_H
#define TOOLS_INPUT_FROM_JSON_H

#include <jansson.h>

#include "base/arena.h"
#include "monitor/event.h"

/* One line while it is taken apart. What is taken lasts as long as `object` and `values`. */
struct extraction {
  const json_t *object;
  struct arena values;
  const char *key;     /* of the member that was taken last, or NULL if the line lacks it */
  struct text problem; /* a sentence, once one of these has returned false */
};

/* Always false. */
bool extraction_fail(struct extraction *from, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool has_member(const struct extraction *from, const char *key) {
  return json_object_get(from->object, key) != NULL;
}

/* Each of these takes one member of the line. */
bool take_integer(struct extraction *from, const char *key, int64_t *integer);
bool take_count(struct extraction *from, const char *key, uint64_t *count);
bool take_flag(struct extraction *from, const char *key, bool *flag); /* false if it is missing */
bool take_string(struct extraction *from, const char *key, const char **string);
bool take_id(struct extraction *from, const char *key, vd_ref *actor);

/* `words` ends with NULL. */
bool take_word(struct extraction *from, const char *key, const char *const *words, unsigned *index);

/* `*payload` is NULL if there are no fields. */
bool take_payload(struct extraction *from, const char *key, const struct fields *fields,
                  const void **payload);

#endif
