/* Numbers strings of bytes from 1, such as the labels of a graph. */
#ifndef TOOLS_LTS_ALPHABET_H
#define TOOLS_LTS_ALPHABET_H

#include "base/arena.h"
#include "base/table.h"
#include "tools/lts/space.h"
#include "vedette/types.h"

/* No alphabet spells the internal action, so a visible one may have any name. */
#define INTERNAL 0
#define NO_LABEL UINT32_MAX

/* A search goes straight from the table to this, since each further step would miss the cache. */
struct spelled_label {
  label_id label;
  size_t length;
  char bytes[]; /* and then a NUL */
};

/* All zeroes has only the internal action. */
struct alphabet {
  ARRAY(const struct spelled_label *) spellings; /* each at its label less 1 */
  struct table by_hash;
  struct arena arena;
};

/* The label with that spelling. NO_LABEL if memory ran out. */
label_id alphabet_add(struct alphabet *alphabet, const char *bytes, size_t length);

/* NO_LABEL if there is none. */
label_id alphabet_find(const struct alphabet *alphabet, const char *bytes, size_t length);

void alphabet_free(struct alphabet *alphabet);

/* With the internal action. */
static inline label_id alphabet_size(const struct alphabet *alphabet) {
  return (label_id)alphabet->spellings.count + 1;
}

static inline const char *alphabet_spell(const struct alphabet *alphabet, label_id label) {
  return label == INTERNAL ? "tau" : alphabet->spellings.items[label - 1]->bytes;
}

/* For one that is not INTERNAL. They are aligned for any integer. */
static inline vd_bytes alphabet_bytes(const struct alphabet *alphabet, label_id label) {
  const struct spelled_label *spelling = alphabet->spellings.items[label - 1];
  return (vd_bytes){(const void *)spelling->bytes, spelling->length};
}

#endif
