/* Counts what the reference has done, which shows that the random cases reach every rule. */
#ifndef TESTS_PROPERTY_MARKS_H
#define TESTS_PROPERTY_MARKS_H

#include "model.h"

#define MARKS(X)                 \
  X(FOUND_REQUIRE)               \
  X(FOUND_ASSUME)                \
  X(FOUND_INVARIANT)             \
  X(FOUND_TAKE)                  \
  X(FOUND_FRESH)                 \
  X(FOUND_RANGE)                 \
  X(FOUND_MISSING)               \
  X(FOUND_OVERFLOW)              \
  X(FOUND_DIVISION)              \
  X(FOUND_UNEXPECTED)            \
  X(FOUND_OBLIGATION)            \
  X(FOUND_UNTIMED)               \
  X(VERDICT_PASS)                \
  X(VERDICT_VIOLATION)           \
  X(VERDICT_INCONCLUSIVE)        \
  X(OVERDUE_SET)                 \
  X(OVERDUE_BAG)                 \
  X(OVERDUE_QUEUE)               \
  X(OVERDUE_MAP)                 \
  X(OVERDUE_STATE)               \
  X(DUE_BUT_NOT_OVERDUE)         \
  X(DATED_LATER)                 \
  X(OPEN_AT_FINAL)               \
  X(OPEN_AT_END)                 \
  X(OPEN_AT_CUT)                 \
  X(OPEN_FROM_THE_START)         \
  X(STATE_OPENED_ANEW)           \
  X(OLDEST_COPY_CLOSED)          \
  X(ENTRY_ADDED_AGAIN)           \
  X(LITERAL_REFUSED)             \
  X(TARGET_REFUSED)              \
  X(NAME_WAS_FRESH)              \
  X(LEFT_ITS_RANGE)              \
  X(NO_WHOLE_KEY)                \
  X(GUARD_REFUSED)               \
  X(GUARD_FAILED)                \
  X(LATER_HANDLER_RAN)           \
  X(STATELESS_HANDLER_RAN)       \
  X(STATE_TOOK_ARGUMENT)         \
  X(OTHERWISE_IGNORED)           \
  X(OTHERWISE_REJECTED)          \
  X(OTHERWISE_RAN)               \
  X(OTHERWISE_OF_STATE)          \
  X(OTHERWISE_OF_SPEC)           \
  X(KEY_OF_ONE_PART)             \
  X(KEY_OF_TWO_PARTS)            \
  X(KEY_OF_THREE_PARTS)          \
  X(KEY_WITH_NUMBER)             \
  X(KEY_WITH_STRING)             \
  X(REACHED_BY_PARTIAL_KEY)      \
  X(REACHED_BY_EMPTY_KEY)        \
  X(CREATED_TWO_AT_ONCE)         \
  X(NEW_HIDDEN_FROM_PARTIAL_KEY) \
  X(DROPPED_AT_FINAL)            \
  X(DROPPED_AT_REST)             \
  X(DROPPED_UNUSED)              \
  X(HISTORY_SHORTENED)           \
  X(NESTED_CHANGE)               \
  X(EMPTIED_KEY_LEFT)            \
  X(COLLECTION_COPIED)           \
  X(DEFAULT_READ)                \
  X(LOOP_CHANGED_ITS_SOURCE)     \
  X(LOG_WENT_BACKWARDS)          \
  X(LOG_RECORD_UNTIMED)          \
  X(LAST_USE_SHOWN)              \
  X(LAST_USE_FORGOTTEN)          \
  X(OVERDUE_IN_STRETCH)          \
  X(OPEN_IN_STRETCH)             \
  X(ENTRY_STAYED_IN_ORDER)       \
  X(EQUAL_ENTRY_PASSED_OVER)     \
  X(FIRST_STATE_EXCUSED)         \
  X(OPEN_AT_STOP)

enum mark {
#define MARK_CONSTANT(name) name,
  MARKS(MARK_CONSTANT)
#undef MARK_CONSTANT
      MARK_COUNT
};

struct marks {
  uint64_t rules[MARK_COUNT];
  uint64_t terms[TERM_KINDS];
  uint64_t actions[ACTION_KINDS];
};

extern struct marks marks;

static inline void mark_if(bool has_happened, enum mark mark) {
  marks.rules[mark] += has_happened;
}

#endif
