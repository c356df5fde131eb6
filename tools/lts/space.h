/* A state space, as its supplier gives it: where it starts, and what follows each state.
 *
 * A state is a vector of small numbers, its parts, and the supplier knows what those stand for. It
 * may add parts as it goes, which are 0 in every earlier state. It also has numbered checks, and
 * says in which states they fail. */
#ifndef TOOLS_LTS_SPACE_H
#define TOOLS_LTS_SPACE_H

#include "base/array.h"
#include "base/text.h"
#include "tools/lts/packing.h"

typedef uint32_t label_id;
typedef uint32_t check_id;
#define NO_CHECK UINT32_MAX

/* What a supplier fills in. It may hold those of earlier states too. */
struct successors {
  const struct packing *packing;
  const uint64_t *source;
  uint64_t *keys;
  label_id *labels;
  size_t count;
  size_t capacity;
  size_t ample_count; /* see successors_suffice; or 0 */
  ARRAY(check_id) failures;
  bool is_cramped;   /* a value did not fit the packing, so the keys are wrong */
  bool has_given_up; /* memory or the allowance ran out; the supplier may set this too */
};

struct space;

/* What one thread needs to make successors. The supplier embeds it. */
struct expander {
  /* `parts` has as many as the packing. It is NULL for the initial states, whose labels are unused.
   * The same state must always get the same successors, in the same order. */
  void (*expand)(struct expander *expander, const part_value *parts, struct successors *out);
  void (*close)(struct expander *expander); /* or NULL */
};

/* The supplier embeds it. Only expanders run at the same time as others. */
struct space {
  size_t check_count;

  /* NULL if memory ran out. */
  struct expander *(*open)(struct space *space);

  /* How many parts it has used, and the greatest value that it has given one. */
  size_t (*part_count)(const struct space *space);
  part_value (*greatest)(const struct space *space, size_t part);

  void (*print_label)(const struct space *space, label_id label, struct text *out);

  /* NULL if none is. A hidden action may keep a label of its own, for counterexamples. */
  bool (*is_internal)(const struct space *space, label_id label);
};

/* False if memory ran out. */
bool successors_grow(struct successors *out);

/* A successor that is like the source until its parts are set. The key lasts until the next. */
static inline uint64_t *successor_add(struct successors *out, label_id label) {
  if (UNLIKELY(out->count == out->capacity) && !successors_grow(out))
    out->count--;
  uint64_t *key = out->keys + out->count * out->packing->width;
  key_copy(key, out->source, out->packing->width);
  out->labels[out->count++] = label;
  return key;
}

static inline void successor_set(struct successors *out, uint64_t *key, size_t part,
                                 part_value value) {
  if (LIKELY(part < out->packing->part_count && value <= out->packing->berths[part].most))
    key_set_part(key, out->packing->berths[part], value);
  else
    out->is_cramped |= value > 0;
}

/* Takes back the last one. */
static inline void successor_cancel(struct successors *out) {
  out->count--;
}

/* For partial-order reduction: those so far may stand for all that follow. The search uses the rest
 * only where they might otherwise be put off for ever. Initial states are never reduced. */
static inline void successors_suffice(struct successors *out) {
  out->ample_count = out->count;
}

static inline void successors_fail(struct successors *out, check_id check) {
  out->has_given_up |= !ARRAY_PUSH(&out->failures, check);
}

#endif
