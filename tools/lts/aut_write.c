/* Writes .aut, a buffer at a time. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/interruption.h"
#include "tools/lts/action.h"
#include "tools/lts/aut.h"

enum { BUFFER_SIZE = 1 << 18, MOST_DIGITS = 10, NUMBER_ROOM = 16, LINE_ROOM = 3 * NUMBER_ROOM };

/* For each label, what stands between a source and a target. */
struct middles {
  struct text text;
  size_t *starts; /* and then the end */
  size_t longest;
};

static bool spell_labels(struct middles *middles, label_id count, const struct alphabet *alphabet,
                         struct aut_dialect dialect) {
  struct text *text = &middles->text;
  const char *internal = dialect.internal ? dialect.internal : "i";
  for (label_id label = 0; label < count; label++) {
    vd__text_add(text, ",\"");
    (dialect.keeps_quotes ? vd__text_add : action_requote)(
        text, label == INTERNAL ? internal : alphabet_spell(alphabet, label));
    vd__text_add(text, "\",");
    middles->starts[label + 1] = text->length;
    middles->longest = MAX(middles->longest, text->length - middles->starts[label]);
  }
  return !text->failed;
}

/* It may overwrite NUMBER_ROOM bytes, since a copy of a fixed size is quicker. */
static char *put_number(char *out, uint32_t number) {
  char digits[MOST_DIGITS + NUMBER_ROOM] = {0};
  size_t first = MOST_DIGITS;
  do
    digits[--first] = (char)('0' + number % 10);
  while ((number /= 10) > 0);
  memcpy(out, digits + first, NUMBER_ROOM);
  return out + MOST_DIGITS - first;
}

static void write_edges(FILE *out, const struct lts *lts, const struct middles *middles,
                        char *buffer) {
  const char *spellings = vd__text_string(&middles->text);
  char *next = buffer;
  for (state_index state = 0; state < lts->state_count; state++) {
    char opening[1 + NUMBER_ROOM] = "(";
    const size_t opening_length = (size_t)(put_number(opening + 1, state) - opening);
    LTS_FOR_EACH_EDGE (edge, lts, state) {
      const size_t *start = &middles->starts[edge->label];
      memcpy(next, opening, NUMBER_ROOM);
      next = mempcpy(next + opening_length, spellings + start[0], start[1] - start[0]);
      next = mempcpy(put_number(next, edge->target), ")\n", 2);
      if (next >= buffer + BUFFER_SIZE) {
        if (fwrite(buffer, (size_t)(next - buffer), 1, out) != 1 || was_interrupted())
          return;
        next = buffer;
      }
    }
  }
  (void)fwrite(buffer, 1, (size_t)(next - buffer), out);
}

bool aut_write(FILE *out, const struct lts *lts, const struct alphabet *alphabet,
               struct aut_dialect dialect, struct effort *effort) {
  const label_id count = alphabet_size(alphabet);
  struct middles middles = {.starts = effort_allocate(effort, (size_t)count + 1, sizeof(size_t))};
  char *buffer = middles.starts && spell_labels(&middles, count, alphabet, dialect)
                     ? malloc(BUFFER_SIZE + LINE_ROOM + middles.longest)
                     : NULL;
  const bool has_memory = effort_got_memory(effort, buffer != NULL);
  if (has_memory) {
    (void)fprintf(out, "des (%" PRIu32 ",%" PRIu32 ",%" PRIu32 ")\n", lts->initial,
                  lts_edge_count(lts), lts->state_count);
    write_edges(out, lts, &middles, buffer);
  }
  free(buffer);
  free(middles.starts);
  vd__text_free(&middles.text);
  return has_memory;
}
