/* The making of equations. After the first failure, it only goes through the motions. */
#ifndef TOOLS_LTS_MU_BUILDER_H
#define TOOLS_LTS_MU_BUILDER_H

#include "monitor/lang/machine/machine.h"
#include "tools/lts/mu/system.h"

enum { LIMIT_EXPANSION = 1 << 20 }; /* operators, once quantifiers have been written out */

struct builder {
  struct equations *equations;
  struct machine machine; /* its frame is that of the property in hand */
  struct value_heap heap;
  const struct assignment *values;
  ARRAY(struct term) terms; /* of the equations that are being defined, innermost last */
  struct text scratch;
  struct text *error;
  size_t size;
  bool has_failed;
};

bool builder_got_memory(struct builder *builder, bool has_memory);

/* Counts an operator. False if the builder has failed, as it does if its machine has. */
bool builder_proceed(struct builder *builder);

void *builder_allocate(struct builder *builder, size_t size);

/* Moves the contents of `scratch` to the equations. Never NULL. */
const char *builder_keep_scratch(struct builder *builder);

selection_id select_by(struct builder *builder, enum formula_kind kind, selection_id left,
                       selection_id right);

/* Those of a formula of actions, or all for NULL. */
selection_id select_actions(struct builder *builder, const struct formula *formula);

/* In expand.c: gives the equations their terms and their root. */
void builder_expand(struct builder *builder);

#endif
