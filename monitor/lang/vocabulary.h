/* The words of the language that pass unchanged from the syntax to the typed form. */
#ifndef MONITOR_LANG_VOCABULARY_H
#define MONITOR_LANG_VOCABULARY_H

#include "monitor/event.h"

enum operation {
  OPERATOR_NONE,

  OPERATOR_NEGATE,
  OPERATOR_NOT,
  OPERATOR_COMPLEMENT,

  OPERATOR_ADD,
  OPERATOR_SUBTRACT,
  OPERATOR_MULTIPLY,
  OPERATOR_DIVIDE,
  OPERATOR_MINIMUM,
  OPERATOR_MAXIMUM,
  OPERATOR_POWER,    /* only on floats */
  OPERATOR_DISTANCE, /* abs(left - right), and the last that floats have */
  OPERATOR_REMAINDER,
  OPERATOR_SHIFT_LEFT,
  OPERATOR_SHIFT_RIGHT,
  OPERATOR_BIT_AND,
  OPERATOR_BIT_OR,
  OPERATOR_BIT_XOR,

  OPERATOR_EQUAL,
  OPERATOR_UNEQUAL,
  OPERATOR_LESS,
  OPERATOR_AT_MOST,
  OPERATOR_GREATER,
  OPERATOR_AT_LEAST,

  OPERATOR_STARTS_WITH,
  OPERATOR_ENDS_WITH,
  OPERATOR_CONTAINS,

  OPERATOR_IN,
  OPERATOR_INTERVAL,
  OPERATOR_AND,
  OPERATOR_OR,

  OPERATOR_FORALL,
  OPERATOR_EXISTS,
  OPERATOR_SUM,
};

/* The mark before a pattern: `!` offers an action, and `?` accepts one. */
enum direction { DIRECTION_UNSAID, DIRECTION_OFFER, DIRECTION_ACCEPT };

/* An abstraction must reach a state that is `accept`, and none that is `reject`. */
enum run_outcome { OUTCOME_NONE, OUTCOME_ACCEPT, OUTCOME_REJECT };

/* What becomes of an event that no handler takes. */
enum otherwise_kind { OTHERWISE_UNSAID, OTHERWISE_IGNORE, OTHERWISE_REJECT, OTHERWISE_RUN };

#endif
