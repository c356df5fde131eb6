/* The memory and the vocabulary of a test case. */
#include "model.h"

#include <stdlib.h>

#include "base/arena.h"

const struct sort number_sort = {.shape = NUMBER, .text = "int"};
const struct sort range_sort = {.shape = NUMBER, .text = "0..3"};
const struct sort word_sort = {.shape = WORD, .text = "string"};
const struct sort truth_sort = {.shape = TRUTH, .text = "bool"};
const struct sort pair_sort = {.shape = PAIR, .text = "(int, string)"};

/* Short and long ones, which differ only at their ends. */
const char *const words[WORD_COUNT] = {"", "a", "a rather long name: 1", "a rather long name: 2",
                                       "eight ch"};
const char *const message_names[MESSAGE_COUNT] = {"north", "east", "south", "west"};

static struct arena memory;

void *allocate(size_t size) {
  void *bytes = vd__arena_allocate(&memory, size + 1);
  if (!bytes)
    abort();
  return bytes;
}

void forget_case(void) {
  vd__arena_free(&memory);
  memory = (struct arena){0};
}
