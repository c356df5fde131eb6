/* Runs the typed form of a class and its specs on all values at once, and gathers what must hold.
 *
 *   values.c       values made of terms; collections.c has those with entries
 *   paths.c        memory, branches, and the conditions and assumptions that are met on the way
 *   evaluate.c     expressions
 *   execute.c      statements
 *   monitors.c     the step of a spec, as monitor/lang/instance/step.h takes it
 *   effects.c      a model's sends and creations, as the events of tools/rebeca/narrator.c
 *   invariant.c    the states in which a turn can begin
 *   turns.c        a birth, and a turn from any of those states
 *
 * Whatever takes a theory may abandon it: see struct smt. */
#ifndef TOOLS_PROVE_SMT_THEORY_H
#define TOOLS_PROVE_SMT_THEORY_H

#include "monitor/lang/machine/machine.h"
#include "tools/prove/smt/terms.h"
#include "tools/rebeca/watch.h"

/* Quantifiers over no more than so many values are spelled out. */
enum { FEW_MEMBERS = 32 };

/* A scalar is its `term`. A string or a float is a number that stands for it. A reference is 0 for
 * null, negative for a child of the birth or of the turn in hand, and otherwise positive.
 *
 * A struct has no term, and its fields are its parts. A collection's term is its size, and its
 * parts describe all entries at once, with holes for the key or the index. An array is a list. */
typedef const struct symbolic *symbolic;

struct symbolic {
  term term;
  size_t count;
  symbolic parts[];
};

enum { PART_ITEMS = 0, PART_COPIES = 0, PART_VALUES = 1 };

typedef ARRAY(symbolic) symbolic_array;
typedef ARRAY(term) term_array;

/* The runs that have come one way. Each word of memory is a cell, and a value that is no struct is
 * in the first of its own. */
struct course {
  term guard;
  symbolic *cells;
  size_t count;
};

#define NO_COURSE ((struct course){NO, NULL, 0})

/* Something to show in a counterexample. */
struct exhibit {
  const char *name;
  const struct type *type;
  symbolic value;
  term is_there;
  bool is_state; /* whose parameters are the value, if it has any */
};

typedef ARRAY(struct exhibit) exhibit_array;

struct condition {
  term fails;
  term premise;     /* what is assumed by the end of its event */
  const char *kind; /* NULL if it only says that a loop or a recursion has been unrolled enough */
  struct span span;
  const char *reason;      /* or NULL */
  const struct spec *spec; /* NULL for the model's */
  exhibit_array readings;
  size_t event_count; /* before it */
  size_t fact;        /* 0, or the number from 1 of the fact that it is about */
};

/* An `assume`. That of `false` only leaves an event out, and is none unless the event is a birth.
 */
struct supposition {
  term guard;
  term holds;
  const struct spec *spec;
  struct span span;
};

/* An event. */
struct symbolic_event {
  enum verb verb;
  term guard;
  term target;
  const struct rebeca_class *class; /* the target's, or one that it extends; NULL if any */
  const struct message *message;    /* NULL if the verb has none */
  const struct fields *fields;      /* of its arguments, or for `done` of its probes */
  symbolic payload;
};

struct child {
  term name;
  term is_exposed;
};

/* Where the rebec may send itself a null. */
struct own_null {
  const struct variable *parameter;
  term is_sent;
};

/* A birth, a step, or an arrival. */
struct turn {
  const char *name;  /* of its file, as in `Account.deposit` */
  const char *title; /* as in `when Account takes deposit` */
  bool is_birth;
  term sender; /* NULL unless it is a step */
  exhibit_array before;
  exhibit_array keys; /* that it looks up */
  ARRAY(struct symbolic_event) events;
  ARRAY(struct condition) conditions;
  size_t settled_count; /* of those, which have their premises */
  ARRAY(struct supposition) suppositions;
  size_t inherited_count; /* of those, which are the birth's */
  ARRAY(struct child) children;

  term given;      /* the invariant, and what is true of any values */
  term supposed;   /* what the specs assume */
  term inherited;  /* what they assumed of the birth */
  term goes_on;    /* no send to null, failed cast or `assume false` has ended it */
  term wraps;      /* an int does */
  term is_as_born; /* the state before it is the one that the birth left */
  term owes;       /* it ends with an obligation open */
  term strays;     /* with its premises: see struct induction */
  ARRAY(struct own_null) own_nulls; /* the birth's too */
};

enum fact_kind {
  FACT_AS_BORN,      /* the variable has the value that the birth left it with */
  FACT_NOT_NULL,     /* it holds no null, unless the environment has passed one */
  FACT_SENT_NO_NULL, /* the rebec passes itself none in the parameter, with the same proviso */
  FACT_NOT_IN,       /* the spec is not in the state */
};

/* Something that may be true between turns, and is part of the invariant until it is refuted. */
struct fact {
  enum fact_kind kind;
  const struct monitor *monitor; /* NULL for a field */
  const struct variable *variable;
  const struct state *state;
  size_t cell;
  bool is_refuted;
};

/* Where a spec's instance is in memory. With `each`, it has the slice of one arbitrary key. */
struct monitor {
  const struct spec *spec;
  size_t creation;
  size_t slice;
  size_t states;      /* a truth for each */
  size_t *parameters; /* for each state */
  size_t end;
  symbolic *first; /* the cells from `slice` to `end`, as they start */
};

/* What the code in hand can name. */
struct context {
  size_t areas[AREA_FRAME + 1];
  const struct monitor *monitor; /* NULL in the model */
  const struct state *state;     /* whose parameters are in scope, or NULL */
  struct course *exit;           /* that a transition takes */
  term is_intact;                /* no fault has cut the spec's step short */
  size_t variable_count;         /* of the quantifiers that it is in */
  size_t hidden_count;           /* of those, and of the functions and loops */
  bool is_granted;               /* conditions are assumed, since they are the invariant's */
};

/* Its owner sets the first four, and zeroes the rest. */
struct theory {
  const struct model_specs *specs;
  const struct rebeca_class *class; /* NULL if no code is to be run */
  size_t unrolling;                 /* the most rounds of a loop that depend on unknowns */
  const struct table *refuted;      /* the numbers of facts */

  struct smt smt;
  ARRAY(struct monitor) monitors;
  ARRAY(struct fact) facts;
  ARRAY(struct turn *) turns;
  size_t fuel; /* for so many more statements and rounds */

  term self;
  term is_given_no_null;            /* by the environment, in the whole run */
  const struct unknown *class_of;   /* a class's number, or 0 for a stranger to the model */
  const struct unknown *implements; /* whether a stranger does, given an abstract class's number */
  struct span open_overflow;        /* see struct induction */
  ARRAY(const struct unknown *) computes; /* by arity */
  ARRAY(const char *) literals;           /* strings and floats, each at the number for it */
  int64_t newest_name;
  int64_t lowest_name; /* that a state or a message can hold before the turn */

  term guard;
  symbolic_array cells;
  struct context context;
  struct open_block *block;     /* the innermost */
  const struct open_call *call; /* likewise */
  exhibit_array readings;       /* by the statement in hand */
  struct turn *turn;

  /* The turn that ends the birth, and the memory that it leaves. */
  const struct turn *born;
  const symbolic *born_cells;

  bool has_sent_at_birth; /* anything but `initial`, where a spec may see it */

  /* The birth's `initial`, if no message can overtake it. */
  const struct statement *first_send;
  symbolic_array first_arguments;
};

static inline const struct model *model_in(const struct theory *theory) {
  return theory->specs->schema.model;
}

static inline bool is_spec_of_class(const struct model_specs *specs, const struct spec *spec,
                                    const struct rebeca_class *class) {
  return spec->scope == SPEC_CLASS && spec->subject == protocol_of_class(&specs->schema, class);
}

/* values.c */

/* A model spells its strings as they are quoted, and has no other enum. */
static inline bool is_model_string(const struct type *type) {
  return type->kind == TYPE_ENUM && type->enumerators[0][0] == '"';
}

static inline bool is_indexed(const struct type *type) {
  return type->kind == TYPE_ARRAY || is_sequence(type);
}

static inline const struct type *item_type(const struct type *type) {
  return type->kind == TYPE_ARRAY ? type->item : type->element;
}

struct symbolic *new_symbolic(struct theory *theory, term word, size_t part_count);
symbolic scalar(struct theory *theory, term word);

/* `words` is NULL for zeroes. */
symbolic symbolic_constant(struct theory *theory, const struct type *type, const union word *words);

/* Any value of the type that could exist before the turn. */
symbolic any_symbolic(struct theory *theory, const struct type *type, const char *name);

symbolic symbolic_if(struct theory *theory, term condition, symbolic yes, symbolic no);
symbolic symbolic_fill(struct theory *theory, symbolic pattern, struct filling filling);
term symbolic_equal(struct theory *theory, const struct type *type, symbolic a, symbolic b);

/* Appends a key's scalars, as integers. */
void flatten(struct theory *theory, symbolic key, term_array *words);

/* The key whose scalars are made by `make`, of the numbers from `*next` on. */
symbolic key_made_of(struct theory *theory, const struct type *type,
                     term make(struct smt *, size_t), size_t *next);

#define NULL_NAME ((struct extent){0, 0})

/* Whether some reference in a plain value lies in the range. */
term holds_name_in(struct theory *theory, const struct type *type, symbolic value,
                   struct extent range);

/* NULL for a reference that may be to anything. */
const struct rebeca_class *class_referred_to(const struct theory *theory,
                                             const struct protocol *protocol);

/* Of just that class, and not one that extends it. Only a stranger to the model is of an abstract
 * one, and it may be of any number of those. */
term is_of_class(struct theory *theory, term reference, const struct rebeca_class *class);

/* For a reference that is not null, and whose class is `known` or extends it. Either may be NULL.
 */
term is_instance(struct theory *theory, term reference, const struct rebeca_class *known,
                 const struct rebeca_class *wanted);

/* collections.c */

term size_of(struct theory *theory, const struct type *type, symbolic collection);

/* These two are for a set, a bag or a map. */
term copies_of(struct theory *theory, const struct type *type, symbolic collection,
               symbolic member);
symbolic combination(struct theory *theory, const struct type *type, enum operation operation,
                     symbolic a, symbolic b);

term has_member(struct theory *theory, const struct type *type, symbolic collection,
                symbolic member);
term collections_equal(struct theory *theory, const struct type *type, symbolic a, symbolic b);

/* What is at a key or an index, which means nothing if that is absent. */
symbolic part_at(struct theory *theory, symbolic collection, size_t part, symbolic key);
symbolic with_part_at(struct theory *theory, symbolic collection, size_t part, symbolic key,
                      symbolic value);

symbolic with_member(struct theory *theory, const struct type *type, symbolic collection,
                     symbolic member);

/* Takes one copy, or for NULL a sequence's first item, if there is such. */
symbolic without_member(struct theory *theory, const struct type *type, symbolic collection,
                        symbolic member);

/* Goes through an interval or a collection. */
struct tour {
  const struct type *type; /* NULL for an interval */
  symbolic rest;
  term next;
  term end;
  struct span span;
  size_t uncertain_count;
};

struct tour tour_of(struct theory *theory, const struct type *type, symbolic collection);
bool is_short(struct theory *theory, const struct tour *tour);

/* Whether there is another member. In the end it is NO. */
term tour_next(struct theory *theory, struct tour *tour, symbolic *member);

/* A member that is made of new bound variables, and whether it is in the tour. */
term tour_any(struct theory *theory, const struct tour *tour, symbolic *member);

/* paths.c */

/* Adds empty cells, and returns the place of the first. */
size_t reserve_cells(struct theory *theory, size_t count);
size_t cell_of(const struct theory *theory, struct address address);
symbolic read_from(struct theory *theory, const symbolic *cells, const struct type *type);
symbolic read_cells(struct theory *theory, size_t cell, const struct type *type);
void write_cells(struct theory *theory, size_t cell, const struct type *type, symbolic value);

/* Goes on with the runs where the condition holds, and returns the others. */
struct course branch_off(struct theory *theory, term condition);

/* Takes runs back in. */
void rejoin(struct theory *theory, struct course other);

/* Adds all the runs in hand to `exit`, and leaves none. */
void leave_by(struct theory *theory, struct course *exit);

void spend_fuel(struct theory *theory);

/* Each of these is about the runs in hand. */

void take_as_given(struct theory *theory, term fact);
void stray_if(struct theory *theory, term condition);
void stop_unless(struct theory *theory, term condition);
void suppose(struct theory *theory, term assumption, struct span span);
void demand(struct theory *theory, term holds, const char *kind, struct span span,
            const char *reason);
void forbid_fault(struct theory *theory, term is_avoided, enum fault fault, struct span span);

/* The rest of a spec's step is not taken, and so assumes nothing, where this is false. */
void cut_short_unless(struct theory *theory, term condition);

/* That none goes round again, where `goes_round`. */
void demand_end(struct theory *theory, term goes_round, struct span span);

/* All that is assumed of a turn so far. */
term premise_of(struct theory *theory, const struct turn *turn);

/* Gives the conditions so far their premises, at the end of an event or before one. */
void settle(struct theory *theory);

/* evaluate.c */

symbolic evaluate_symbolic(struct theory *theory, const struct expression *expression);

/* For an expression that only some of the runs in hand evaluate. */
symbolic evaluate_if(struct theory *theory, term condition, const struct expression *expression);

/* What `selection`, a step of a path, picks from `whole`. `key` is the value of its `right`, and
 * becomes the index that it stands for. */
symbolic select_part(struct theory *theory, const struct expression *selection, symbolic whole,
                     symbolic *key);

term calculate_symbolic(struct theory *theory, const struct type *type, enum operation operation,
                        term a, term b, struct span span);
struct tour begin_tour(struct theory *theory, const struct expression *domain);

static inline term term_of(struct theory *theory, const struct expression *expression) {
  return evaluate_symbolic(theory, expression)->term;
}

/* execute.c */

void run_statements(struct theory *theory, const struct statement *first);

/* Returns its result, or NULL. */
symbolic run_procedure(struct theory *theory, const struct procedure *procedure,
                       const symbolic *arguments);

/* monitors.c */

void add_monitor(struct theory *theory, const struct spec *spec);

/* `creation` is NULL for any. */
void start_monitor(struct theory *theory, struct monitor *monitor,
                   const struct symbolic_event *creation);

/* `arguments` is NULL if the state has no parameters. */
void enter_state(struct theory *theory, const struct monitor *monitor, const struct state *state,
                 symbolic arguments);

/* Runs the handler where its guards hold, and returns whether they do. `event` is NULL for any. */
term run_handler(struct theory *theory, const struct monitor *monitor,
                 const struct handler *handler, const struct symbolic_event *event);

/* Shows the event to every spec. */
void show_event(struct theory *theory, const struct symbolic_event *event);

/* The same, once it is among the turn's. */
void announce(struct theory *theory, struct symbolic_event event);

/* Demands or assumes those of every spec. `done` has the probes. */
void state_invariants(struct theory *theory, const struct symbolic_event *done, bool is_granted);

term has_obligation(struct theory *theory, const struct monitor *monitor);

/* effects.c */

/* These take the values of the model's variables. The first is for the rebec itself. */
struct symbolic_event letter_event(struct theory *theory, enum verb verb,
                                   const struct message *message, const symbolic *arguments);
struct symbolic_event creation_event(struct theory *theory, term target,
                                     const struct rebeca_class *class, const symbolic *arguments);

struct symbolic_event done_event(struct theory *theory);

bool minds_verb(const struct theory *theory, enum verb verb);

/* Whether any code of the model but a birth's first send sends it. */
bool is_ever_sent(struct theory *theory, uint32_t selector);

void run_send(struct theory *theory, const struct statement *statement, symbolic_array arguments);
term run_creation(struct theory *theory, const struct statement *statement,
                  symbolic_array arguments);

/* invariant.c */

/* Lists the facts, of the memory that the birth has left. */
void list_facts(struct theory *theory);

/* Whether it is not yet refuted that the rebec sends itself no null in the parameter. */
bool is_sent_no_null(const struct theory *theory, const struct variable *parameter);

/* Makes that memory any in which the facts hold. */
void assume_facts(struct theory *theory);
void demand_facts(struct theory *theory);

/* Adds the memory to what the turn shows of the state before it. */
void exhibit_state(struct theory *theory);

/* turns.c */

/* Fills in `turns`, with the birth first. */
void take_all_turns(struct theory *theory);

/* Runs one handler alone, on any event in any state, and returns whether its guards hold. */
term take_lone_handler(struct theory *theory, const struct spec *spec,
                       const struct handler *handler);

#endif
