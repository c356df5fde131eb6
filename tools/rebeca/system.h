/* A model as a state space. Each rebec is two parts of a state: a number for its variables, which
 * is 0 until it has been created, and one for its queue, which is 0 if that is empty. A
 * transition's label is the number of the letter that is served.
 *
 *   system.c    what those numbers stand for
 *   runner.c    runs a message server, once for each way to make its choices
 *   expander.c  remembers what that gave, and applies it to states
 *   observer.c  evaluates properties
 *   tale.c      a path, in the model's terms */
#ifndef TOOLS_REBECA_SYSTEM_H
#define TOOLS_REBECA_SYSTEM_H

#include "base/table.h"
#include "tools/lts/allowance.h"
#include "tools/lts/interner.h"
#include "tools/lts/space.h"
#include "tools/rebeca/model.h"

typedef uint32_t rebec_slot;
typedef uint64_t rebec_set; /* a bit for each slot, from 1 */

/* A check for each of the properties' assertions follows these, and then system_limit_check. */
enum {
  CHECK_DEADLOCK,
  CHECK_OVERFLOW,
  CHECK_ASSERTION, /* in the model's code */
  CHECK_FAULT,     /* a null rebec, a bad cast or index, or a division by zero */
  FIRST_PROPERTY_CHECK,
};

struct system_options {
  bool keeps_slot; /* a message takes room in its queue while it is served */
  bool allows_deadlock;
  bool allows_overflow;       /* so that queues have no bounds but LIMIT_QUEUE */
  struct allowance allowance; /* of the search, which one large step must heed too */
};

/* A message, with whom it is from and for. */
struct letter {
  uint16_t target;
  uint16_t sender;
  uint32_t selector;
  uint8_t arguments[]; /* packed */
};

struct queue {
  part_value before; /* the same without its last letter. With that, it is the key. */
  label_id last;
  label_id head;
  part_value rest; /* the same without its head */
  uint32_t length;
};

/* One of main's, or a child, whose slot follows from its creator and that one's count of them. */
struct resident {
  const struct rebeca_class *class;
  vd_ref ref;
  char *name;
  rebec_slot creator; /* 0 for main */
  struct interner variables;
  struct interner queues;

  bool is_outside;        /* of the component */
  ARRAY(label_id) offers; /* the letters that may come from there */
  rebec_set senders;      /* in a reduced system, all whose servers may send to it */
};

/* Any thread may use it. */
struct system {
  struct space space;
  struct namer namer;
  struct namer *naming; /* that, for those who have the system as constant */
  const struct model *model;
  struct system_options options;
  bool is_component;     /* see component.h */
  bool is_initial_first; /* there, nothing can be ahead of an `initial` in a queue */
  bool is_reduced;       /* see reduction.h */
  rebec_set viewed;      /* there, those that properties read */
  /* For a component. It is relaxed, and read once the threads are joined. */
  _Atomic(bool) has_dodged_overflow;
  struct interner letters;
  struct interner births; /* the words of the arguments that rebecs are created with */
  struct spinlock lock;   /* guards the next two */
  struct table children;  /* from a creator, an ordinal and a class to a slot */
  rebec_slot rebec_count;
  struct resident *residents[LIMIT_REBECS + 1]; /* by slot */
};

/* False if memory ran out. Either way, system_close follows. */
bool system_open(struct system *system, const struct model *model, struct system_options options);
void system_close(struct system *system);

/* Fails where a step is too long, has too many choices, or makes too many rebecs or messages. */
static inline check_id system_limit_check(const struct system *system) {
  return FIRST_PROPERTY_CHECK + (check_id)system->model->properties.assertions.count;
}

static inline size_t variables_part(rebec_slot slot) {
  return 2 * (size_t)(slot - 1);
}

static inline size_t queue_part(rebec_slot slot) {
  return variables_part(slot) + 1;
}

static inline const struct letter *letter_of(const struct system *system, label_id label) {
  return interner_get(&system->letters, label);
}

static inline bool is_from_outside(const struct system *system, label_id label) {
  return system->residents[letter_of(system, label)->sender]->is_outside;
}

/* For one that is not empty. */
static inline const struct queue *queue_of(const struct resident *rebec, part_value queue) {
  return interner_get(&rebec->queues, queue - 1);
}

/* One more with no creator, for one thread alone. It takes over the name. 0 if memory ran out. */
rebec_slot system_add_rebec(struct system *system, const struct rebeca_class *class, char *name);

/* 0 if memory ran out, and past LIMIT_REBECS if there are too many. */
rebec_slot system_child(struct system *system, rebec_slot creator, uint32_t ordinal,
                        const struct rebeca_class *class);

/* `scratch` has room for any record. These give 0 and NO_RECORD if memory ran out. */
part_value system_number_variables(struct system *system, rebec_slot slot, const union word *words,
                                   uint8_t *scratch);
label_id system_number_letter(struct system *system, const struct letter *heading,
                              const union word *arguments, uint8_t *scratch);
uint32_t system_number_birth(struct system *system, const struct rebeca_class *class,
                             const union word *arguments, uint8_t *scratch);

/* The other way. */
void system_read_variables(const struct system *system, rebec_slot slot, part_value variables,
                           union word *words);
void system_read_arguments(const struct system *system, label_id label, union word *words);

#endif
