/* Terms of SMT-LIB over integers and truths. Equal ones are shared, constant ones are folded, and
 * each knows an interval that its value lies in. Unlike those of an export, these have unknown
 * functions, quantifiers and integers of any size. */
#ifndef TOOLS_PROVE_SMT_TERMS_H
#define TOOLS_PROVE_SMT_TERMS_H

#include <setjmp.h>

#include "base/arena.h"
#include "base/source.h"
#include "base/table.h"

enum { MOST_BOUND_VARIABLES = 32 };

/* Inclusive. A `low` of INT64_MIN or a `high` of INT64_MAX is no bound at all. */
struct extent {
  int64_t low;
  int64_t high;
};

#define UNBOUNDED ((struct extent){INT64_MIN, INT64_MAX})
#define NATURALS ((struct extent){0, INT64_MAX})

/* An unknown constant, or an unknown function of integers. */
struct unknown {
  const char *name; /* as SMT-LIB has it */
  size_t arity;
  bool is_truth;
  struct extent range;
};

enum smt_kind {
  SMT_CONSTANT,
  SMT_HOLE,     /* stands for a part of a key, in a term that describes a whole collection */
  SMT_VARIABLE, /* outside its quantifier, it is an unknown constant */
  SMT_UNKNOWN,
  SMT_NOT,
  SMT_AND,
  SMT_OR,
  SMT_IF,
  SMT_EQUAL,
  SMT_AT_MOST,
  SMT_ADD,
  SMT_SUBTRACT,
  SMT_MULTIPLY,
  SMT_DIVIDE, /* these two are Euclidean */
  SMT_MODULO,
  SMT_FORALL,
};

typedef const struct smt_term *term;

struct smt_term {
  enum smt_kind kind;
  int64_t number; /* of a constant, a hole or a variable; a bit for each that a quantifier binds */
  const struct unknown *unknown;
  size_t count;
  const term *operands;

  /* These follow from the rest. */
  bool is_truth;
  bool has_holes;
  bool has_quantifier;
  bool is_finite;     /* it has bounds, though perhaps too wide for `range` */
  uint32_t variables; /* a bit for each that is free */
  uint32_t depth;
  struct extent range;
  term next_alike; /* with the same hash */
};

extern const struct smt_term smt_truths[2];
#define NO (&smt_truths[0])
#define YES (&smt_truths[1])

/* All zeroes is empty. Whatever takes one may jump to `escape`, by smt_abandon. */
struct smt {
  struct arena arena;
  size_t size; /* of what that holds */
  struct table shared;
  struct table substituted;
  size_t unknown_count;

  jmp_buf escape;
  struct span place;  /* that is being worked on */
  const char *excuse; /* for the jump */
};

void smt_free(struct smt *smt);

_Noreturn void smt_abandon(struct smt *smt, const char *excuse);

/* Abandons the work for lack of memory, unless `has_memory`. */
static inline void smt_need(struct smt *smt, bool has_memory) {
  if (!has_memory)
    smt_abandon(smt, "memory ran out");
}

/* Zeroed, and kept until smt_free. */
void *smt_allocate(struct smt *smt, size_t size);
#define SMT_NEW(smt, type, count) ((type *)smt_allocate(smt, (count) * sizeof(type)))
const char *smt_printf(struct smt *smt, const char *format, ...) PRINTF_LIKE(2, 3);

/* Empties the text, and keeps what it held. */
const char *smt_keep(struct smt *smt, struct text *text);

/* Appends to an ARRAY whose items are kept likewise. */
#define SMT_PUSH(smt, array, ...)                                                          \
  ((array)->items = smt_make_room(smt, (array)->items, (array)->count, &(array)->capacity, \
                                  sizeof(__typeof__(*(array)->items))),                    \
   (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)
void *smt_make_room(struct smt *smt, void *items, size_t count, size_t *capacity, size_t size);

/* `draft.name` may be any text. */
const struct unknown *smt_declare(struct smt *smt, struct unknown draft);
term smt_apply(struct smt *smt, const struct unknown *unknown, const term *arguments);

/* A new unknown constant. */
term smt_any(struct smt *smt, const char *name, struct extent range);

term smt_number(struct smt *smt, int64_t number);
term smt_hole(struct smt *smt, size_t number);
term smt_variable(struct smt *smt, size_t number);

term smt_not(struct smt *smt, term a);
term smt_and(struct smt *smt, term a, term b);
term smt_or(struct smt *smt, term a, term b);
term smt_implies(struct smt *smt, term a, term b);
term smt_if(struct smt *smt, term condition, term yes, term no);
term smt_equal(struct smt *smt, term a, term b);
term smt_is(struct smt *smt, term a, int64_t number);
term smt_at_most(struct smt *smt, term a, term b);
term smt_less(struct smt *smt, term a, term b);
term smt_within(struct smt *smt, term a, struct extent range);

/* 1 or 0. */
term smt_count(struct smt *smt, term truth);

/* As Java casts to an integer type. */
term smt_wrap(struct smt *smt, term a, struct extent range);

/* For SMT_ADD to SMT_MODULO. What a division by zero gives means nothing. */
term smt_calculate(struct smt *smt, enum smt_kind kind, term a, term b);

/* Binds the variables from `first` on. */
term smt_forall(struct smt *smt, size_t first, term body);

/* The first `count` holes become `keys`, and the others are numbered from `shift`. */
struct filling {
  const term *keys;
  size_t count;
  size_t shift;
};

term smt_fill(struct smt *smt, term pattern, struct filling filling);

#endif
