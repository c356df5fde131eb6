/* A Core Rebeca model and its properties, in the typed form of monitor/lang/ir.h.
 *
 * Each class has its own procedures, inherited ones too, so every call is static. In them `self`
 * and `sender` are the words of AREA_CREATION, and the rebec's variables are AREA_SLICE. A
 * reference's slot numbers the rebec, from 1, and its generation is the number of the rebec's
 * class.
 *
 * An integer's type is a range. Arithmetic is exact, and a CAST follows it wherever Java would
 * wrap. A String is an enum of the model's literals. A CHECK is an assertion if its failure is
 * FAILURE_REQUIRE, and otherwise a cast. It is all immutable once loaded. */
#ifndef TOOLS_REBECA_MODEL_H
#define TOOLS_REBECA_MODEL_H

#include <string.h>

#include "base/ref.h"
#include "monitor/lang/ir.h"
#include "tools/lts/ltl/ltl.h"

enum { SELF_WORD, SENDER_WORD, CREATION_WORDS };

static inline bool is_self(const struct expression *value) {
  return value->kind == EXPRESSION_VARIABLE && value->address.area == AREA_CREATION &&
         value->address.offset == SELF_WORD;
}

/* Whether it asks if `left->left` has the generation `right`, a constant. Casts and `instanceof`
 * are made of these, and nothing else reads a generation. */
static inline bool is_class_test(const struct expression *value) {
  return value->kind == EXPRESSION_COMPARISON && value->left->kind == EXPRESSION_GENERATION;
}

enum {
  LIMIT_REBECS = 1000,
  LIMIT_QUEUE = 1000,
  LIMIT_VALUES = 1 << 16, /* in an array, a rebec, a message or a frame */
};

/* A message's name and parameters, whichever class serves it. */
struct selector {
  const char *name;
  uint32_t number;
  const struct field *parameters; /* each has a name, a type and a first word */
  size_t parameter_count;
  uint32_t width;
};

static inline bool is_initial(const struct selector *selector) {
  return strcmp(selector->name, "initial") == 0;
}

/* Or an interface. */
struct rebeca_class {
  struct type type; /* of references to it, which has its name and its span */
  uint32_t number;  /* from 1 */
  bool is_interface;
  bool is_abstract; /* as interfaces are too; there are no rebecs of it */
  const struct rebeca_class *parent;
  /* All that it extends or implements, classes first. */
  ARRAY(const struct rebeca_class *) ancestors;
  uint32_t capacity;        /* of its queue */
  variable_array variables; /* inherited ones first. Known rebecs are those that are not mutable. */
  uint32_t width;
  const struct procedure **servers; /* by selector, and NULL where it has none */

  /* Only in an open model, and then likewise: the method `m_disabled`, which has the parameters of
   * the server `m`, changes nothing, and says whether such a message must wait. */
  const struct procedure **constraints;

  /* The procedure of one CREATE of it, or NULL, and how many parameters all of those begin with. */
  const struct procedure *birth;
  size_t birth_parameter_count;
};

/* One that `main` makes. */
struct rebec {
  const char *name;
  const struct rebeca_class *class;
  vd_ref ref;
  struct span span;
};

struct named_condition {
  const char *name;
  const struct expression *condition;
  struct span span; /* of the condition */
};

struct named_formula {
  const char *name;
  const struct ltl *formula;
  struct span span; /* of the formula */
};

/* Where a rebec's variables lie in AREA_SLICE, for the expressions of properties. */
struct view {
  const struct rebec *rebec;
  uint32_t offset;
  struct span span; /* of its first use */
};

struct properties {
  ARRAY(struct named_condition) assertions;
  ARRAY(struct named_formula) formulas;
  expression_array atoms; /* of those */
  ARRAY(struct view) views;
  uint32_t width; /* of them all */
};

struct model {
  const struct source *source;
  ARRAY(const struct rebeca_class *) classes; /* each at its number less 1 */
  ARRAY(const struct selector *) selectors;
  ARRAY(struct rebec) rebecs; /* each at its slot less 1 */

  /* Creates the rebecs in order. The procedure of a CREATE sets the known rebecs, sends the rebec
   * `initial` if it has that, and calls its constructor. Its `sender` is the creator, or for one of
   * main's, itself. */
  const struct procedure *main;

  /* The first `new`, if there is one. Each class's first variable then has no name, and counts the
   * rebec's children. */
  struct span first_new;

  bool is_open;             /* as its request was */
  bool leaves_compute_open; /* it is open, and has no method `compute` */

  struct properties properties; /* empty if there is no file of them */
};

struct model_request {
  const char *path;
  const char *property_path;      /* or NULL */
  const char *const *definitions; /* each NAME=VALUE for an `env` constant; NULL, or ends with it */

  /* NULL, or one for each of those, which is set if it is the model's. The others are then no
   * error. */
  bool *is_used;

  /* For a proof: it needs no `main`, each class that can have rebecs has a `birth`, and a call of
   * `compute` that it does not define is uninterpreted. It gains a string, and abstract classes
   * that join its own, for what an environment may have. */
  bool is_open;
};

/* NULL after a failure, with a diagnostic appended to `error`. */
struct model *model_load(struct model_request request, struct text *error);

/* Takes NULL too. */
void model_free(struct model *model);

/* Whether `class` is `wanted`, or extends or implements it. */
bool class_is(const struct rebeca_class *class, const struct rebeca_class *wanted);

/* For a reference that is not null. */
static inline const struct rebeca_class *class_of_ref(const struct model *model, vd_ref ref) {
  return model->classes.items[ref_generation(ref) - 1];
}

/* NULL for the types of `null` and `sender`, and for what is no reference. */
const struct rebeca_class *class_of_type(const struct type *type);

/* What is left of a type once its dimensions are stripped. */
static inline const struct type *scalar_of(const struct type *type) {
  while (type->kind == TYPE_ARRAY)
    type = type->item;
  return type;
}

#endif
