/* The type checker, which turns the trees of syntax.h into those of ir.h.
 *
 * It works in both directions: an expression is checked with a hint of the type that is wanted,
 * which settles bare enumerators, empty collections and the parts of tuples.
 *
 * Declarations go first: declare.c makes a schema of them, or fit.c holds them to a program's, and
 * events.c adds the events of logs. The other files are listed below. */
#ifndef MONITOR_LANG_TYPING_TYPING_H
#define MONITOR_LANG_TYPING_TYPING_H

#include "monitor/lang/ir.h"
#include "monitor/lang/typing/resolve.h"

/* A name that is in scope. */
struct scoped {
  struct symbol *symbol;
  struct scoped *shadowed; /* what the symbol meant before */
  struct scoped *previous; /* the name that came into scope before this one */
  unsigned depth;          /* how many did */
  struct variable *variable;
  const char *role; /* why it cannot change, to follow "is": "bound by the pattern" */

  bool is_local_copy; /* a local that owns a collection */
  bool is_key;        /* in a pattern it routes, and does not bind */

  /* A name for part of an event costs nothing until it is read. Then `binding` joins these, and the
   * variable gets its address. */
  binding_array *unbound_in;
  struct binding binding;
};

/* Whose probes a routine for `done` can read, and through which names. */
struct probe_access {
  const struct protocol *actor; /* NULL in other routines */
  const struct variable *target;
  bool is_self;
};

struct typing {
  struct compiler *compiler;
  struct spec *spec;                /* NULL for a constant, and for a function outside any spec */
  const struct spec_syntax *syntax; /* of that */
  struct automaton *automaton;
  struct routine *routine;            /* that is being checked */
  const struct declaration *function; /* that is being checked, or NULL */
  bool is_constant;
  struct scoped *spec_scope; /* the innermost name that the spec's functions see */
  struct cost cost;          /* so far, but for `depth` and the routine's own words */
  struct probe_access probes;
};

/* What a value is wanted as. With TYPES_COMPARE it is only looked for, and never stored. */
struct hint {
  const struct type *type; /* or NULL */
  enum type_relation relation;
};

#define NO_HINT ((struct hint){0})

static inline struct hint stored_as(const struct type *type) {
  return (struct hint){type, TYPES_WIDEN};
}

static inline struct hint compared_with(const struct type *type) {
  return (struct hint){type, TYPES_COMPARE};
}

/* After the type come the span, and any other members. */
#define EXPRESSION(typing, its_kind, its_type, ...)                                  \
  NEW((typing)->compiler, struct expression, .kind = (its_kind), .type = (its_type), \
      .span = __VA_ARGS__)

/* scope.c */

/* A variable with an address. One in a frame only borrows its value. */
struct variable *vd__new_variable(struct typing *typing, struct span span, enum area area,
                                  const struct type *type);

/* The same, but it keeps its value alive. */
struct variable *vd__new_owner(struct typing *typing, struct span span, enum area area,
                               const struct type *type);

/* Brings a name into scope. `role` is NULL if the variable can change. */
void vd__bring_into_scope(struct typing *typing, struct name name, struct variable *variable,
                          const char *role);

/* A name for part of the current routine's event, or with no routine of the creation.
 * vd__enter_scope can then give it a spelling. */
struct scoped *vd__name_event_part(struct typing *typing, enum origin origin,
                                   const struct field *field);
void vd__enter_scope(struct typing *typing, struct symbol *symbol, struct scoped *scoped);

/* Rejects `true`, `self` and the like as the name of a variable. */
void vd__refuse_builtin(struct typing *typing, struct name name);

/* Like vd__bring_into_scope for a binder, whose parts name the parts of the variable. */
void vd__bind(struct typing *typing, const struct binder *binder, struct variable *variable,
              const char *role);

/* Takes out of scope all that came after `mark`, which is an earlier `compiler->innermost`. */
void vd__leave_scope(struct compiler *compiler, const struct scoped *mark);

/* The same while a definition from elsewhere is checked. Resuming takes what suspending gave. */
struct scoped *vd__suspend_scope(struct compiler *compiler, const struct scoped *mark);
void vd__resume_scope(struct compiler *compiler, struct scoped *suspended);

/* Gives a binding that is about to join `others` room of its own for a lent string. */
void vd__give_room(struct typing *typing, struct binding *binding, const binding_array *others);

struct expression *vd__read_scoped(struct typing *typing, struct scoped *scoped, struct span span);
struct expression *vd__read_variable(struct typing *typing, const struct variable *variable,
                                     struct span span);

/* An expression that builds its value in a variable of its own. */
struct expression *vd__new_temporary(struct typing *typing, enum expression_kind kind,
                                     const struct type *type, struct span span);

/* expression.c */

/* The result need not have the hinted type. */
const struct expression *vd__infer(struct typing *typing, const struct node *node,
                                   struct hint hint);

/* The result has the hinted type, or one that is related to it as the hint asks. */
const struct expression *vd__check(struct typing *typing, const struct node *node,
                                   struct hint hint);
const struct expression *vd__convert(struct typing *typing, const struct expression *expression,
                                     struct hint hint);

/* A value to be named: of the type `wanted`, or if that is NULL of a type that it settles. */
const struct expression *vd__check_value(struct typing *typing, const struct node *node,
                                         const struct type *wanted);

/* Rejects a quantifier in a constant, and keeps constants from calling a function with one. */
void vd__note_quantifier(struct typing *typing, struct span span);

/* Rejects an operand whose value is needed, if it is a secret. */
void vd__refuse_secret(struct typing *typing, const struct expression *operand);

const struct expression *vd__check_condition(struct typing *typing, const struct node *node);

/* A collection or an interval. `member` is set to the type of what it holds. */
const struct expression *vd__check_domain(struct typing *typing, const struct node *node,
                                          struct hint hint, const struct type **member);

/* The same in a network or a property, where the name of an enum, or `bool`, is all its values. */
const struct expression *vd__check_index_domain(struct typing *typing, const struct node *node,
                                                const struct type **member);

/* A tuple or a record of items that have the types of its fields. */
const struct expression *vd__build_struct(struct typing *typing, struct span span,
                                          const struct type *type, expression_array items);

/* The expression, or a copy of it that no statement can change. */
const struct expression *vd__stabilise(struct typing *typing, const struct expression *expression);

struct expression *vd__word_constant(struct typing *typing, const struct type *type,
                                     struct span span, union word word);

/* call.c */

/* The node, or its `call_reading` where a function or a record is named `not`. */
const struct node *vd__choose_reading(struct typing *typing, const struct node *node);

const struct expression *vd__infer_call(struct typing *typing, const struct node *node);

/* One argument for each of the fields of what is called `name`. */
expression_array vd__check_arguments(struct typing *typing, struct span span, const char *name,
                                     const struct fields *fields, const node_array *arguments);

/* A record made of `arguments`. `name` is its own or a state's, and a state's `record` may be
 * NULL, which gives NULL. */
const struct expression *vd__check_fields(struct typing *typing, struct span span, const char *name,
                                          const struct type *record, const node_array *arguments);

/* function.c */

/* Does nothing the second time. `spec` is the typing of the spec that holds it, or NULL. */
void vd__check_function(struct compiler *compiler, struct declaration *declaration,
                        const struct typing *spec);

const struct expression *vd__infer_function_call(struct typing *typing, const struct node *node,
                                                 struct declaration *callee);

/* name.c */

const struct expression *vd__infer_name(struct typing *typing, const struct node *node,
                                        struct hint hint);
const struct expression *vd__infer_member(struct typing *typing, const struct node *node);

/* The enumerator of that name, or NULL if `type` has none or is no enum. */
const struct expression *vd__find_enumerator(struct typing *typing, const struct type *type,
                                             struct name name);

/* operator.c */

const struct expression *vd__infer_unary(struct typing *typing, const struct node *node);
const struct expression *vd__infer_binary(struct typing *typing, const struct node *node);
const struct expression *vd__infer_choice(struct typing *typing, const struct node *node,
                                          struct hint hint);

/* Applies an arithmetic operator or a comparison, which is spelled `spelling`. */
const struct expression *vd__apply_operator(struct typing *typing, enum operation operation,
                                            struct name spelling, struct span span,
                                            const struct expression *left,
                                            const struct expression *right);

/* constant.c */

/* Checks all the constants and functions outside specs, used or not. */
void vd__check_definitions(struct compiler *compiler);

/* `use` is where the constant is named. */
const struct expression *vd__declared_constant(struct compiler *compiler,
                                               struct declaration *declaration, struct span use);
int64_t vd__constant_integer(struct compiler *compiler, const struct node *node);

/* A duration as a number of the units that the `time` fields count. `use` is blamed. */
const struct expression *vd__infer_duration(struct typing *typing, const struct node *duration,
                                            struct span use);

/* What follows `within`, on the clock of a log or else of a run. VD_FOREVER for NULL. */
vd_duration vd__check_deadline(struct compiler *compiler, const struct node *node,
                               bool is_for_logs);

/* statement.c */

/* Statements that are being linked together. */
struct block {
  const struct statement *first;
  struct statement *last;
};

void vd__check_statement(struct typing *typing, const struct statement_syntax *syntax,
                         struct block *block);
const struct statement *vd__check_block(struct typing *typing,
                                        const statement_syntax_array *syntax);

/* Declares a `let` or a `var`, and assigns its first value. */
void vd__check_definition(struct typing *typing, const struct statement_syntax *syntax,
                          enum area area, struct block *block);

/* pattern.c */

/* Fills in what selects the handler, and brings the names that it binds into scope. */
void vd__check_pattern(struct typing *typing, const struct handler_syntax *syntax,
                       struct handler *handler);

/* spec.c */

struct spec vd__check_spec(struct compiler *compiler, const struct spec_syntax *syntax);

/* The guard and the body of a handler, once the names that it binds are in scope. */
void vd__check_consequence(struct typing *typing, const struct handler_syntax *syntax,
                           struct handler *handler);

/* Brings back into scope all that the checked spec of this name has, so that more routines can be
 * checked as if they were in `spec`. vd__close_spec follows, and makes room for them to run. */
struct typing vd__reopen_spec(const struct symbol *name, struct spec *spec);
void vd__close_spec(struct typing *typing);

/* Specs, networks, abstractions and properties have one set of names. */
void vd__claim_spec_name(struct compiler *compiler, struct name name);

/* map.c */

/* Adds it to a unit that has its specs. */
void vd__check_map(struct compiler *compiler, struct unit *unit, const struct map_syntax *syntax);

/* network.c */

/* For a name that is neither an event nor a message. */
_Noreturn void vd__reject_action(struct compiler *compiler, struct name name);

/* Rejects a pattern whose `count` arguments are not one for each field of what is called `name`. */
void vd__check_arity(struct compiler *compiler, struct span pattern, const char *name,
                     const struct fields *fields, size_t count);

/* For a network that has its name and its parameters. */
void vd__check_network(struct compiler *compiler, const struct network_syntax *syntax,
                       struct network *network);

/* formula.c */

const struct property *vd__check_property(struct compiler *compiler,
                                          const struct property_syntax *syntax);

/* design.c */

/* `monitors` are the specs that have been checked already. */
const struct design *vd__check_design(struct compiler *compiler, const struct spec *monitors);

/* dispatch.c */

/* Builds `automaton->dispatch` from its handlers. */
void vd__build_dispatch(struct compiler *compiler, struct automaton *automaton);

/* specialise.c */

/* Makes an automaton that is otherwise complete ready to run. */
void vd__specialise(struct automaton *automaton);
void vd__specialise_handler(const struct handler *handler);

/* topics.c */

/* Fills in `handler->topics`. */
void vd__find_topics(struct compiler *compiler, struct handler *handler);

/* routes.c */

/* Gives a handler of a spec with `each` its route, and the automaton any index that it needs. */
void vd__add_route(struct compiler *compiler, struct automaton *automaton, struct trigger *trigger,
                   struct handler *handler);

/* The index by these parts of the key, which is made if there is none yet. */
const struct index *vd__index_by(struct compiler *compiler, struct automaton *automaton,
                                 variable_array parts, struct span span);

#endif
