/* The trees that the parser makes: what was written, with no name resolved and no type known. */
#ifndef MONITOR_LANG_PARSE_SYNTAX_H
#define MONITOR_LANG_PARSE_SYNTAX_H

#include "monitor/failure.h"
#include "monitor/lang/parse/lexer.h"
#include "monitor/lang/unit.h"
#include "monitor/lang/vocabulary.h"

enum node_kind {
  NODE_INTEGER,
  NODE_FLOAT,
  NODE_DURATION,
  NODE_STRING,
  NODE_NAME,
  NODE_UNARY,      /* operation left */
  NODE_BINARY,     /* left operation right */
  NODE_CHOICE,     /* condition ? left : right */
  NODE_MEMBER,     /* left.name */
  NODE_POSITION,   /* left.0 */
  NODE_INDEX,      /* left[right] */
  NODE_CALL,       /* name(items) */
  NODE_TUPLE,      /* (items) */
  NODE_LIST,       /* [items] */
  NODE_SET,        /* {items} */
  NODE_QUANTIFIER, /* operation binder in left: right */
};

typedef ARRAY(const struct node *) node_array;

/* What a `let`, a `for` or a quantifier names: `name`, or the parts of a tuple as in `(a, b)`. */
struct binder {
  struct name name; /* with no symbol if there are parts */
  ARRAY(struct binder) parts;
  struct span span;
};

/* An expression. */
struct node {
  enum node_kind kind;
  enum operation operation;
  struct span span;
  struct name name; /* of a binary operator too */
  const struct binder *binder;
  union literal literal;
  const struct node *condition;
  const struct node *left;
  const struct node *right;
  node_array items;
  const struct node *call_reading; /* the same text where `not(` is a call; or NULL */
};

static inline bool is_collection_literal(const struct node *node) {
  return node->kind == NODE_LIST || node->kind == NODE_SET;
}

/* `name<arguments>`, `low..high`, or with neither a tuple of the arguments. */
struct type_syntax {
  struct span span;
  struct name name;
  ARRAY(const struct type_syntax *) arguments;
  const struct node *low;
  const struct node *high;
  bool is_secret;
};

struct field_syntax {
  struct name name;
  const struct type_syntax *type;
  const char *label; /* after `as`, or NULL */
};

typedef ARRAY(struct field_syntax) field_syntax_array;

struct event_syntax {
  struct name name;
  field_syntax_array fields;
  const char *label; /* after `as`, or NULL */
};

struct message_syntax {
  struct name name;
  field_syntax_array parameters;
  field_syntax_array results;
  bool has_results;
  vd_constraint constraint;
};

enum declaration_kind {
  DECLARATION_CONST,
  DECLARATION_FUNCTION,
  DECLARATION_ENUM,
  DECLARATION_RECORD,
  DECLARATION_INTERFACE,
  DECLARATION_ACTOR,
};

typedef ARRAY(const struct statement_syntax *) statement_syntax_array;

/* What it takes to call a function, with all that it calls. */
struct cost {
  uint64_t operations;
  unsigned depth;
  uint32_t words; /* of the frames on the stack at one time */
  bool is_unfit_for_constants;
};

struct declaration {
  enum declaration_kind kind;
  struct name name;          /* with no span if only the program declares it */
  const struct node *value;  /* a const's, or a function's result */
  ARRAY(struct name) names;  /* an enum's enumerators, or an actor's interfaces */
  field_syntax_array fields; /* a record's, or an actor's or a function's parameters */
  field_syntax_array probes;
  ARRAY(struct message_syntax) messages;
  const struct type_syntax *result; /* of a function, or NULL */
  statement_syntax_array lets;      /* before a function's result */
  bool is_builtin;                  /* as in struct protocol */

  /* What it means, once that is known. */
  bool is_being_resolved;
  bool is_lacking;         /* from the program */
  const struct type *type; /* for an actor or an interface, a reference to it */
  const struct expression *constant;
  const struct function *function;
  struct cost cost;
};

/* The others are the files' own, and no part of a schema. */
static inline bool declares_type(const struct declaration *declaration) {
  return declaration->kind != DECLARATION_CONST && declaration->kind != DECLARATION_FUNCTION;
}

enum statement_form {
  FORM_LET,        /* let binder: type = value */
  FORM_VAR,        /* var binder: type default fallback = value */
  FORM_ASSIGNMENT, /* target operation= value; with no value, target++ or target-- */
  FORM_TAKE,       /* take target, reason */
  FORM_DELETE,     /* delete target */
  FORM_CHECK,      /* require value, reason; and `assume` and `invariant` */
  FORM_IF,         /* if value body else alternative */
  FORM_FOR,        /* for binder in value body */
  FORM_TRANSITION, /* -> name(arguments) */
};

struct statement_syntax {
  enum statement_form form;
  enum operation operation;
  enum failure_kind failure;
  struct span span;
  struct name name; /* of a state, or of an assignment's operator */
  struct binder binder;
  const struct type_syntax *type;
  const struct node *target;
  const struct node *value;
  const struct node *fallback;
  const char *reason; /* escaped */
  node_array arguments;
  statement_syntax_array body;
  statement_syntax_array alternative;
};

struct argument_syntax {
  const struct node *node;
  struct span fresh; /* of `fresh x`, or with no source */
};

/* Without `is_present`, it matches whatever the fields are. */
struct argument_list {
  ARRAY(struct argument_syntax) list;
  bool is_present;
  struct span span;
};

/* on verb (target: target_type).message(arguments) -> (results) if guard body
 *
 * `on word` and `on word(arguments)` have VERB_LOG, and the word as their `message`. If no event
 * has that name, it may yet be `create`, `done` or `stop`. */
struct handler_syntax {
  enum verb verb;
  enum direction direction;
  struct span span; /* from the verb to the results */
  struct name target;
  struct name target_type;
  struct span fresh_target;
  struct name message;
  struct argument_list arguments;
  struct argument_list results;
  const struct node *guard;
  statement_syntax_array body;
};

/* What a spec and each of its states may hold. */
struct behaviour_syntax {
  ARRAY(const struct handler_syntax *) handlers;
  enum otherwise_kind otherwise;
  struct span otherwise_span;
  statement_syntax_array otherwise_body;
};

struct state_syntax {
  struct name name;
  field_syntax_array parameters;
  bool is_final;
  bool is_pending;
  enum run_outcome outcome;
  const struct node *deadline;
  struct behaviour_syntax behaviour;
};

struct obligation_syntax {
  struct name variable;
  const struct node *deadline;
  struct span span;
};

struct spec_syntax {
  struct name name;
  bool is_abstraction;
  field_syntax_array parameters;
  enum spec_scope scope;
  struct name subject; /* a class, or what an abstraction is of */
  field_syntax_array keys;
  statement_syntax_array variables;
  ARRAY(struct declaration *) functions;
  statement_syntax_array invariants;
  ARRAY(struct obligation_syntax) obligations;
  ARRAY(const struct state_syntax *) states;
  struct behaviour_syntax behaviour;
};

/* `from name: spec in state …`, or with none of those `from waiting` and the handler's pattern */
struct clause_syntax {
  struct name name;
  struct name spec;
  struct name state;
  struct handler_syntax handler;
};

struct map_syntax {
  struct name whole;
  ARRAY(const struct clause_syntax *) clauses;
};

/* for name in domain, … if condition */
struct family_syntax {
  ARRAY(struct binder) binders;
  node_array domains;
  const struct node *condition;
};

/* name(arguments), which without `has_arguments` stands for any */
struct term_syntax {
  struct name name;
  bool has_arguments;
  node_array arguments;
  struct span span;
};

/* `hide from`, or `rename from -> to` */
struct relabelling_syntax {
  struct term_syntax from;
  struct term_syntax to; /* with no symbol to hide */
  struct family_syntax family;
};

typedef ARRAY(struct relabelling_syntax) relabelling_syntax_array;

/* alias = call rename … for … */
struct member_syntax {
  struct name alias;
  struct term_syntax call;
  relabelling_syntax_array relabellings;
  struct family_syntax family;
};

/* member.action for … */
struct role_syntax {
  struct term_syntax member;
  struct term_syntax action;
  struct family_syntax family;
};

/* sync result for … { roles } */
struct vector_syntax {
  struct term_syntax result;
  struct family_syntax family;
  ARRAY(struct role_syntax) roles;
};

struct network_syntax {
  struct name name;
  field_syntax_array parameters;
  ARRAY(struct member_syntax) members;
  ARRAY(struct vector_syntax) vectors;
  relabelling_syntax_array relabellings;
};

struct import_syntax {
  const char *path;
  struct span span;
};

struct file_syntax {
  ARRAY(struct import_syntax) imports;
  struct contents contents;
};

/* Those that are not can only be members of networks, or observers of models. */
static inline bool is_monitor(const struct spec_syntax *spec) {
  return !spec->is_abstraction && spec->parameters.count == 0;
}

struct file_syntax vd__parse_file(struct compiler *compiler, const struct source *source,
                                  bool allows_builtins);

/* All the source from `start` is one expression. */
const struct node *vd__parse_lone_expression(struct compiler *compiler, struct span start);

#endif
