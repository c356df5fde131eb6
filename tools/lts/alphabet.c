/* Numbers spellings. One whose hash is taken tries the next. */
#include "tools/lts/alphabet.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* Leaves `key` where the label is, or else where it would go. */
static label_id search(const struct alphabet *alphabet, const char *bytes, size_t length,
                       uint64_t *key) {
  *key = XXH3_64bits(bytes, length) | 1;
  for (const struct spelled_label *known; (known = table_get(&alphabet->by_hash, *key)); *key += 2)
    if (known->length == length && memcmp(known->bytes, bytes, length) == 0)
      return known->label;
  return NO_LABEL;
}

label_id alphabet_find(const struct alphabet *alphabet, const char *bytes, size_t length) {
  uint64_t key;
  return search(alphabet, bytes, length, &key);
}

label_id alphabet_add(struct alphabet *alphabet, const char *bytes, size_t length) {
  uint64_t key;
  const label_id known = search(alphabet, bytes, length, &key);
  if (known != NO_LABEL)
    return known;
  struct spelled_label *spelling =
      vd__arena_allocate(&alphabet->arena, sizeof *spelling + length + 1);
  if (!spelling)
    return NO_LABEL;
  spelling->label = alphabet_size(alphabet);
  spelling->length = length;
  memcpy(spelling->bytes, bytes, length);
  return ARRAY_RESERVE(&alphabet->spellings, 1) &&
                 vd__table_put(&alphabet->by_hash, key, spelling) &&
                 ARRAY_PUSH(&alphabet->spellings, spelling)
             ? spelling->label
             : NO_LABEL;
}

void alphabet_free(struct alphabet *alphabet) {
  free(alphabet->spellings.items);
  vd__table_free(&alphabet->by_hash);
  vd__arena_free(&alphabet->arena);
  *alphabet = (struct alphabet){0};
}
