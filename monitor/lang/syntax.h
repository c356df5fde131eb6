/* The trees that the parser makes: what was written, with no name resolved and no type known. */
#ifndef MONITOR_LANG_SYNTAX_H
#define MONITOR_LANG_SYNTAX_H

#include "monitor/lang/lexer.h"
#include "monitor/lang/operator.h"
#include "monitor/lang/unit.h"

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
  NODE_QUANTIFIER, /* operation name in left: right */
};

typedef ARRAY(const struct node *) node_array;

/* An expression. */
struct node {
  enum node_kind kind;
  enum operation operation;
  struct span span;
  struct name name; /* of a binary operator too */
  union literal literal;
  const struct node *condition;
  const struct node *left;
  const struct node *right;
  node_array items;
};

/* `name<arguments>`, `low..high`, or with neither a tuple of the arguments. */
struct type_syntax {
  struct span span;
  struct name name;
  ARRAY(const struct type_syntax *) arguments;
  const struct node *low;
  const struct node *high;
};

struct field_syntax {
  struct name name;
  const struct type_syntax *type;
};

typedef ARRAY(struct field_syntax) field_syntax_array;

struct message_syntax {
  struct name name;
  field_syntax_array parameters;
  field_syntax_array results;
  bool has_results;
  vd_constraint constraint;
};

enum declaration_kind {
  DECLARATION_CONST,
  DECLARATION_ENUM,
  DECLARATION_RECORD,
  DECLARATION_INTERFACE,
  DECLARATION_ACTOR,
};

struct declaration {
  enum declaration_kind kind;
  struct name name;          /* with no span if only the program declares it */
  const struct node *value;  /* const */
  ARRAY(struct name) names;  /* an enum's enumerators, or an actor's interfaces */
  field_syntax_array fields; /* a record's, or an actor's parameters */
  field_syntax_array probes;
  ARRAY(struct message_syntax) messages;

  /* What it means, once that is known. */
  bool is_being_resolved;
  const struct type *type; /* for an actor or an interface, a reference to it */
  const struct expression *constant;
};

struct import_syntax {
  const char *path;
  struct span span;
};

struct file_syntax {
  ARRAY(struct import_syntax) imports;
  ARRAY(struct declaration *) declarations;
};

struct file_syntax vd__parse_file(struct compiler *compiler, const struct source *source);

#endif
