/* The typed form of a spec or a model, which the evaluator runs and which printers can translate.
 *
 * Names are resolved, conversions are explicit, and expressions have no effects. It is immutable
 * once its unit is loaded. What is marked "for running" follows from the rest: specialise.c works
 * it out, and a printer has no use for it. */
#ifndef MONITOR_LANG_IR_H
#define MONITOR_LANG_IR_H

#include "base/array.h"
#include "monitor/failure.h"
#include "monitor/lang/values/value.h"
#include "monitor/lang/vocabulary.h"

enum area {
  AREA_CREATION, /* `self` and its creation parameters */
  AREA_SLICE,    /* the state's parameters, the key and the variables */
  AREA_FRAME,    /* lasts for one run of a routine */
  AREA_ABSOLUTE, /* for running: it starts at the address 0, so it has every constant */
  AREA_COUNT
};

struct address {
  enum area area;
  uint32_t offset; /* in words */
};

struct variable {
  const char *name; /* NULL if the compiler made it up */
  const struct type *type;
  struct address address;
  bool is_mutable;
  uint32_t last_use; /* of a local: no statement past this place in the source needs it */
  const struct obligation *obligation; /* the `eventually empty` that names it, or NULL */
};

static inline bool is_spent(const struct variable *local, struct span place) {
  return local->last_use < place.offset;
}

typedef ARRAY(const struct variable *) variable_array;
typedef ARRAY(const struct expression *) expression_array;

enum expression_kind {
  /* These stand for a value that is stored somewhere. */
  EXPRESSION_VARIABLE,
  EXPRESSION_CONSTANT,
  EXPRESSION_FIELD,   /* left.field */
  EXPRESSION_LOOKUP,  /* left[right], of a map */
  EXPRESSION_ELEMENT, /* left[right], of a list */
  EXPRESSION_ITEM,    /* left[right], of an array */
  EXPRESSION_FIRST,   /* left.first */
  EXPRESSION_LAST,    /* left.last */
  EXPRESSION_CHOICE,  /* condition ? left : right */
  EXPRESSION_STRUCT,  /* a tuple or a record of `items`, built in `variable` */
  EXPRESSION_HOLD,    /* left, copied to `variable` so that a statement cannot change it */
  EXPRESSION_LET,     /* right, once `variable` has borrowed left */
  EXPRESSION_CALL,    /* function(items), put in `variable`. left is the function's body. */

  /* These compute one word. */
  EXPRESSION_ARITHMETIC,      /* left operation right, on numbers or bools */
  EXPRESSION_COMPARISON,      /* left operation right, on single plain words other than floats */
  EXPRESSION_DEEP_COMPARISON, /* the same on anything else */
  EXPRESSION_TEXT_TEST,       /* operation(left, right), on strings or bytes */
  EXPRESSION_NOT,             /* !left */
  EXPRESSION_AND,
  EXPRESSION_OR,
  EXPRESSION_IN,         /* left in right, which is a collection or an interval */
  EXPRESSION_COPIES,     /* left[right], of a bag */
  EXPRESSION_SIZE,       /* size(left) */
  EXPRESSION_COMBINE,    /* left operation right, on sets or bags, built in `variable` */
  EXPRESSION_COLLECTION, /* of `items`, built in `variable` */
  EXPRESSION_QUANTIFIER, /* operation variable in left: right */
  EXPRESSION_TO_FLOAT,   /* left, an integer */
  EXPRESSION_NARROW,     /* left, which must lie in this expression's range */
  EXPRESSION_CAST,       /* left, a number, wrapped or rounded to this expression's type */
  EXPRESSION_GENERATION, /* of left, a reference; 0 for null */

  EXPRESSION_INTERVAL, /* left..right; no value, but something to range over */
};

/* Each call has a frame of its own, which starts with the arguments, borrowed and end to end. The
 * body's addresses in AREA_FRAME are in that frame. */
struct function {
  const char *name;
  const struct type *parameters; /* a record */
  const struct type *result;
  const struct expression *body;
  variable_array owners; /* as in a routine. With none, a call only borrows its result. */
  uint32_t frame_width;

  /* It stands for any function from the words of its arguments to a 32-bit integer, the same for
   * all with its name and as many words. Its body is only one such. */
  bool is_uninterpreted;
};

struct machine;
struct instance;
struct witness;
struct trigger;
struct statement;

/* Gives the value of an expression that is one word wide. */
typedef union word evaluator(struct machine *machine, const struct expression *expression);

/* Runs a statement and returns the one to run next, or NULL at the end and after a halt. */
typedef const struct statement *executor(struct machine *machine,
                                         const struct statement *statement);

/* Takes an event that the trigger is about, as vd__instance_step does. */
typedef bool stepper(struct instance *instance, enum verb verb, const struct event *event,
                     struct witness *witness, const struct trigger *trigger);

struct expression {
  /* For running. With no evaluator, the value is at hand: `offset` bytes into `area`. */
  evaluator *evaluate;
  uintptr_t offset;
  enum area area;
  uint8_t orders; /* for which a comparison is true */
  bool is_specialised;
  uint16_t depth; /* of the nodes below it, where its compiler bounds that */

  enum expression_kind kind;
  enum operation operation;
  const struct type *type;
  struct address address; /* of `variable` */
  bool is_in_place;       /* the value is always at `address`, so it needs no evaluating */
  const struct expression *left;
  const struct expression *right;
  const struct expression *condition;
  const struct variable *variable;
  const struct field *field;
  const struct function *function;
  const union word *constant;
  const char *name; /* of a variable or a constant that has one */
  expression_array items;
  struct span span;
};

enum statement_kind {
  /* These change `place`. */
  STATEMENT_ASSIGN,     /* place = value */
  STATEMENT_UPDATE,     /* place operation= value, on numbers */
  STATEMENT_ADD,        /* place += value */
  STATEMENT_REMOVE,     /* place -= value, and `delete` and `take`; the first entry if no value */
  STATEMENT_ADD_ALL,    /* place += value, which is a collection of members */
  STATEMENT_REMOVE_ALL, /* place -= value, likewise */

  STATEMENT_CHECK,      /* value must be true, or else `failure` is reported */
  STATEMENT_IF,         /* if value body else alternative */
  STATEMENT_FOR,        /* for variable in value body */
  STATEMENT_RELEASE,    /* empties the local `variable`, if it is past its last use */
  STATEMENT_TRANSITION, /* -> state(value), which ends the routine */

  /* Only procedures have these. Where one has a result, it goes to `variable`. */
  STATEMENT_BLOCK,  /* body */
  STATEMENT_LEAVE,  /* goes on after `block`, which it is in */
  STATEMENT_REPEAT, /* starts that again */
  STATEMENT_CALL,   /* procedure(items) */
  STATEMENT_CHOOSE, /* gives any number below `number` */
  STATEMENT_SEND,   /* the message `number`, with items, to value */
  STATEMENT_CREATE, /* an actor of the class `number`, which at once runs procedure(items) */
};

/* The code of a model. Its values are all plain. Each call has a frame of its own, which starts as
 * the arguments, end to end, and then zeroes. */
struct procedure {
  const char *name;
  variable_array variables; /* all in its frame, the parameters first */
  size_t parameter_count;
  const struct variable *result; /* among those, or NULL */
  const struct statement *body;
  uint32_t frame_width;
  struct span span;
};

struct statement {
  /* For running. */
  executor *execute;
  const struct statement *then; /* `next`, or at the end of a branch what follows its `if` */

  enum statement_kind kind;
  enum operation operation;
  const struct statement *next;
  const struct expression *value;

  /* `place` is a variable, or a part of one. `path` is the same expressions from the other end:
   * each step from `variable` to `place`. No change to the variable affects the keys or `value`. */
  const struct expression *place;
  const struct variable *variable;
  expression_array path;
  bool is_certain; /* a release that ends the local's block */
  bool is_first;   /* a send to a new actor, which no other may overtake */
  bool is_take;    /* finding nothing to remove is a failure */

  const struct statement *body;
  const struct statement *alternative;
  const struct state *state;
  const struct statement *block;
  const struct procedure *procedure;
  expression_array items;
  uint32_t number;
  enum failure_kind failure;
  const char *reason; /* the user's, already escaped, or NULL */
  struct span span;
};

enum origin { ORIGIN_TARGET, ORIGIN_ARGUMENTS, ORIGIN_RESULTS };

enum binding_form {
  BINDING_VERBATIM, /* the C value is already the word */
  BINDING_LENT,     /* text, for as long as the event lasts */
  BINDING_LOADED,   /* converted, into a variable that owns it */
};

/* Sets a variable from the current event. */
struct binding {
  enum origin origin;
  enum binding_form form;
  uint32_t room;   /* for BINDING_LENT, which of the strings that lie before the frame is its own */
  uint32_t offset; /* in the arguments or the results */
  uint32_t word;   /* the variable's offset in its area */
  const struct type *type; /* of the part, whose values have the same form as the variable's */
  const struct variable *variable;
};

typedef ARRAY(struct binding) binding_array;

/* Code that runs with a frame of its own. */
struct routine {
  binding_array bindings; /* only of the variables that it reads */
  variable_array owners;  /* those in the frame that keep strings or collections alive */
  const struct statement *body;
  uint32_t frame_width;
};

enum { TOPIC_PARTS = 4 };

/* A place where a handler picks an entry of a `var` by parts of its event. Reports choose their
 * events by these, and foresight its chains. */
struct topic {
  const struct variable *variable;
  const struct binding *parts[TOPIC_PARTS]; /* of the entry's keys; NULL where it is computed */
  bool is_whole;                            /* none is */
  struct span span;
};

/* A name that a pattern binds, whether or not anything reads it. */
struct pattern_name {
  const struct variable *variable;
  const char *field;  /* the name of what it stands for, or NULL for the target */
  const char *hidden; /* what else the name means there, such as "a constant"; or NULL */
  struct span span;
};

enum target { TARGET_ANY, TARGET_SELF, TARGET_CLASS };

struct handler {
  enum verb verb;
  enum direction direction;
  enum target target;
  const struct protocol *protocol; /* for TARGET_CLASS; it may be an interface */
  const struct message *message;   /* NULL if the verb has none */
  const struct state *state;       /* NULL if it applies in all */
  expression_array guards;         /* the pattern's literals, and then its `if` */
  expression_array fresh;
  ARRAY(struct pattern_name) names;
  binding_array keys; /* where the pattern has parts of the key, in the key's order */
  uint32_t route;     /* its bit among its trigger's routes */
  uint32_t index;     /* in automaton->handlers */
  struct routine routine;
  ARRAY(struct topic) topics;
  const struct handler *next_to_try; /* in `state`, if this one does not match */
  const struct handler *next_alike;  /* with the same trigger, in any state */
  struct span span;                  /* of the pattern */
};

struct otherwise {
  enum otherwise_kind kind;
  const struct handler *handler; /* for OTHERWISE_RUN */
  struct span span;
};

struct state {
  const char *name; /* NULL for the one state of a spec that declares none */
  uint32_t index;
  const struct type *parameters; /* a record, or NULL if there are none */
  bool is_final;
  enum run_outcome outcome;
  const struct obligation *obligation; /* NULL unless it is pending */
  struct otherwise otherwise;
  struct span span;
};

/* An `eventually empty`, or a `pending` state. */
struct obligation {
  const struct variable *variable; /* NULL for a state */
  const struct state *state;       /* NULL for a variable */
  uint32_t index;                  /* in automaton->obligations */
  vd_duration deadline;            /* on the clock; VD_FOREVER without `within` */
  size_t opening_size;             /* for running */
  struct span deadline_span;
  struct span span;
};

/* Leads from some parts of the key to the slices that have them. */
struct index {
  uint32_t number;         /* in automaton->indexes */
  variable_array parts;    /* of the key */
  const struct type *type; /* a map from those */
};

/* One way in which patterns take a key from an event. */
struct route {
  const struct handler *handler; /* the first that does, whose `keys` and target stand for all */
  const struct index *index;     /* the first for the whole key, and NULL for none of it */
};

/* The handlers for one verb and message. */
struct trigger {
  stepper *step; /* for running */
  const struct handler *alike;
  ARRAY(struct route) routes;    /* empty without `each` */
  bool is_selective;             /* some handler is only for some targets */
  bool is_direct;                /* there is one route, which has the whole key */
  const struct handler *first[]; /* to try, for each state */
};

/* The triggers of one verb, for a window of message ids. A verb with no message uses id 0. */
struct dispatch {
  uint32_t first_id;
  uint32_t count;
  struct trigger **triggers; /* NULL where there are no handlers */
};

typedef ARRAY(const struct routine *) routine_array;

/* An instance runs one copy of the automaton, a slice, for each key, or just one without `each`. */
struct automaton {
  struct dispatch dispatch[VERB_COUNT];
  uint32_t verbs;              /* as in struct spec */
  uint32_t frame_width;        /* the largest of its routines', and of its key */
  uint32_t room_count;         /* for lent strings, likewise */
  uint32_t widths[AREA_FRAME]; /* of the other areas */
  variable_array creation;     /* all in AREA_CREATION */
  binding_array creation_bindings;
  variable_array keys;      /* end to end in AREA_SLICE */
  variable_array variables; /* all in AREA_SLICE but states' parameters, keys first */
  ARRAY(struct state) states;
  ARRAY(struct handler *) handlers; /* those of no state, and then each state's */
  struct routine start;             /* assigns each of `variables` that is no key */
  routine_array invariants;
  routine_array probe_invariants;
  ARRAY(struct obligation *) obligations;
  ARRAY(const struct index *) indexes; /* the first has the whole key */

  /* For running. The sizes are in bytes. */
  size_t rooms_size;
  size_t stack_size;           /* the rooms and the frame */
  const struct type *key_type; /* these four only with `each` */
  uint32_t key_offset;
  size_t lead_size;  /* of what comes before a slice */
  size_t slice_size; /* with that */
};

#endif
