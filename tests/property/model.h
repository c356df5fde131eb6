/* A spec and a trace as plain data, which share nothing with the language's own forms. */
#ifndef TESTS_PROPERTY_MODEL_H
#define TESTS_PROPERTY_MODEL_H

#include <stdint.h>

#include "base/array.h"
#include "base/text.h"

enum {
  MESSAGE_COUNT = 4,
  TIMED_MESSAGES = 3, /* in a log, the others have no `time` */
  FIELD_COUNT = 5,    /* of every message, apart from its time */
  NUMBER_FIELDS = 3,  /* the others are strings */
  WORD_COUNT = 5,
  ACTOR_COUNT = 2,        /* of the class Node, which a class spec is for */
  OUTSIDER = ACTOR_COUNT, /* an actor of another class, which takes the same messages */
  CHILD_COUNT = 4,        /* of each Node */
  FAMILY_EVENTS = 2 * (1 + CHILD_COUNT), /* a create and a done for a Node and for each child */
  OPENING_EVENTS = ACTOR_COUNT * FAMILY_EVENTS + 2, /* and for the outsider */
  MOST_PARTS = 3,
  MOST_ITEMS = 12, /* of each array in a spec */
  RANGE_TOP = 3,
  NO_DEADLINE = -1,
};

/* Zeroed memory that lasts until forget_case. */
void *allocate(size_t size);
void forget_case(void);

#define MAKE(type, ...) \
  ((type *)__builtin_memcpy(allocate(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))

enum shape { NUMBER, WORD, TRUTH, PAIR, SET, BAG, QUEUE, MAP };

struct sort {
  enum shape shape;
  const char *text;
  const struct sort *key;    /* of any collection's entries */
  const struct sort *mapped; /* of a map's values */
  int64_t fallback;          /* a map's `default`, or 0 if it has none */
  bool is_list;              /* a QUEUE that has indexes */
};

extern const struct sort number_sort, word_sort, truth_sort, pair_sort;
extern const struct sort
    range_sort; /* 0..RANGE_TOP; only variables have it, and they read as numbers */
extern const char *const words[WORD_COUNT]; /* in the order of their bytes */
extern const char *const message_names[MESSAGE_COUNT];

static inline const struct sort *field_sort(size_t field) {
  return field < NUMBER_FIELDS ? &number_sort : &word_sort;
}

/* Immutable. All zeroes is the first value of every sort. */
struct datum {
  int64_t number; /* of a number, a truth or a pair */
  size_t word;    /* of a word or a pair: its place in `words` */
  size_t count;
  const struct item *items; /* oldest first, with one for each copy in a bag */
};

struct item {
  struct datum key;
  struct datum mapped;
};

/* Anything with a name: a key's part, a variable, a parameter or a local. */
struct slot {
  size_t index; /* unique in its spec */
  const char *role;
  const struct sort *sort;
  bool is_mutable;
};

enum term_kind {
  TERM_CONSTANT,
  TERM_SLOT,
  TERM_PAIR,
  TERM_ADD,
  TERM_SUBTRACT,
  TERM_MULTIPLY,
  TERM_DIVIDE,
  TERM_REMAINDER,
  TERM_MINIMUM,
  TERM_MAXIMUM,
  TERM_CALL,
  TERM_EQUAL,
  TERM_UNEQUAL,
  TERM_LESS,
  TERM_AND,
  TERM_OR,
  TERM_IN,
  TERM_INTERSECTION,
  TERM_UNION,
  TERM_DIFFERENCE,
  TERM_NOT,
  TERM_SIZE,
  TERM_LOOKUP,
  TERM_COPIES,
  TERM_INDEX,
  TERM_LEAST,
  TERM_GREATEST,
  TERM_ABSOLUTE,
  TERM_FIRST,
  TERM_LAST,
  TERM_FORALL,
  TERM_EXISTS,
  TERM_SUM,
  TERM_KINDS
};

struct term {
  enum term_kind kind;
  const struct sort *sort;
  const struct term *left;
  const struct term *right;
  const struct slot *slot; /* what it reads, or what a quantifier binds */
  struct datum constant;
};

enum action_kind {
  ACTION_LET,
  ACTION_ASSIGN,
  ACTION_INCREASE,
  ACTION_ADD,
  ACTION_ADD_ALL,
  ACTION_REMOVE,
  ACTION_REMOVE_ALL,
  ACTION_TAKE,
  ACTION_DELETE,
  ACTION_TAKE_FIRST,
  ACTION_DELETE_FIRST,
  ACTION_REQUIRE,
  ACTION_ASSUME,
  ACTION_IF,
  ACTION_FOR,
  ACTION_GO,
  ACTION_KINDS
};

/* Every `line` is filled in by print_model. */
struct action {
  enum action_kind kind;
  unsigned line;
  const struct term *place;
  const struct term *term; /* for ACTION_GO, the state's argument if it takes one */
  const struct slot *slot;
  size_t state;
  struct action *body;
  struct action *alternative;
  struct action *next;
};

/* What a pattern has for one field: `_` if it is all zeroes. */
struct position {
  const struct slot *slot;
  bool is_key;
  const struct term *literal;
};

struct rule {
  unsigned line;
  size_t message;
  bool is_for_nodes; /* in a whole run: not for the outsider */
  bool wants_fresh;
  struct position positions[FIELD_COUNT];
  const struct term *guard;
  struct action *body;
};

enum resort { RESORT_UNSAID, RESORT_IGNORE, RESORT_REJECT, RESORT_RUN };

/* A state, or what a spec has outside its states. */
struct section {
  unsigned line;
  const struct slot *parameter;
  bool is_final;
  bool is_pending;
  int64_t deadline;
  struct rule rules[MOST_ITEMS];
  size_t rule_count;
  enum resort otherwise;
  struct rule last_resort; /* the line of `otherwise`, and its body */
};

struct store {
  const struct slot *slot;
  const struct term *first; /* or NULL */
  bool must_empty;
  int64_t deadline;
  unsigned line; /* of `eventually empty` */
};

/* Of two numbers and the spec's variables. Its body cannot fail, so no report points into it. */
struct formula {
  const struct slot *left;
  const struct slot *right;
  const struct term *body; /* NULL until it can be called */
};

enum setting { SETTING_LOG, SETTING_RUN, SETTING_CLASS };

struct model {
  enum setting setting;
  unsigned line;
  unsigned last_line;
  size_t slot_count;
  const struct slot *parts[MOST_PARTS];
  size_t part_count;
  struct store stores[MOST_ITEMS];
  size_t store_count;
  struct formula blend;
  struct action *invariants;
  struct section states[MOST_ITEMS];
  size_t state_count;
  struct section common;
};

/* Under a class spec the last message is one that a Node emits, with the name of a child. */
static inline bool is_emitted(const struct model *model, size_t message) {
  return model->setting == SETTING_CLASS && message == MESSAGE_COUNT - 1;
}

enum happening_kind { HAPPENING_MESSAGE, HAPPENING_TICK, HAPPENING_STOP };

struct happening {
  enum happening_kind kind;
  uint64_t number; /* of the record, react, emit or stop; for a tick, of the last event before it */
  size_t actor;
  size_t message;
  struct datum fields[FIELD_COUNT];
  size_t child; /* of an emitted message: which it names, among those of all Nodes */
  bool has_time;
  int64_t time;
};

struct story {
  struct happening *happenings;
  size_t count;
  uint64_t last_number;
  bool is_complete;
};

void print_model(struct text *out, struct model *model);
void print_story(struct text *out, const struct model *model, const struct story *story);
void print_datum(struct text *out, const struct sort *sort, struct datum datum);

/* Appends a key as reports spell it. */
void print_key(struct text *out, const struct model *model, const struct datum *slots);

#endif
