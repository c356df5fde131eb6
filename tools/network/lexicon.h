/* The values that actions carry, as text and as the payloads of events. Not thread-safe. */
#ifndef TOOLS_NETWORK_LEXICON_H
#define TOOLS_NETWORK_LEXICON_H

#include "monitor/lang/values/value.h"
#include "tools/lts/action.h"
#include "tools/lts/alphabet.h"

/* All that it makes is permanent, so any instance may share it. It must not move. */
struct lexicon {
  struct namer namer;
  struct arena arena;
  struct value_heap heap;
  struct alphabet names; /* of actors, which are nothing more */
  bool lacks_memory;
};

void lexicon_open(struct lexicon *lexicon);
void lexicon_close(struct lexicon *lexicon);

/* The reference that stands for a name. */
union word lexicon_name(struct lexicon *lexicon, vd_bytes name);

/* Reads what vd__value_print writes. A string needs no quotes, and a record no names for its
 * fields. False if it is no value of that type. */
bool lexicon_read(struct lexicon *lexicon, const struct type *type, vd_bytes text,
                  union word *value);

/* The C struct for values that lie end to end. */
const void *lexicon_payload(struct lexicon *lexicon, const struct fields *fields,
                            const union word *values);

/* Appends them with commas, and no names. */
void lexicon_print(struct lexicon *lexicon, struct text *out, const struct fields *fields,
                   const union word *values);

static inline uint32_t fields_width(const struct fields *fields) {
  const struct field *last = fields->count > 0 ? &fields->items[fields->count - 1] : NULL;
  return last ? last->first_word + last->type->width : 0;
}

#endif
