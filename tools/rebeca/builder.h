/* What the parts of the Rebeca compiler share. It has no syntax trees. A first pass notes the
 * declarations and skips the bodies, and each body then goes straight from tokens to the typed
 * form, once for each class that has it.
 *
 *   load.c        the two files, and the dialects that are refused
 *   declare.c     the first pass
 *   classes.c     inheritance, and the procedures that each class needs
 *   open.c        what a model has only for a proof
 *   types.c       Java's types, and the conversions between them
 *   emit.c        scopes, nodes and statements
 *   expression.c  parses expressions, for operators.c and calls.c to type
 *   statement.c   blocks
 *   property.c    property files
 *
 * The typed form's expressions have no effects, so those of Rebeca's are emitted as statements
 * ahead of them. An error ends the load, as in monitor/lang/compiler.h. */
#ifndef TOOLS_REBECA_BUILDER_H
#define TOOLS_REBECA_BUILDER_H

#include "monitor/lang/parse/parser.h"
#include "monitor/lang/typing/types.h"
#include "tools/rebeca/model.h"

enum { LIMIT_SELECTORS = 4096, LIMIT_DEPTH = 2000 };

/* The end of a list of statements, to which more can be added. */
typedef const struct statement **tail;

/* An expression so far. */
struct operand {
  const struct type *type;        /* as Rebeca sees it; NULL if it has no value */
  const struct expression *value; /* NULL too for a temporal formula */
  const struct ltl *formula;
  struct span span;
  bool is_place;
  tail mark; /* where its own effects ended */
};

typedef ARRAY(struct operand) operand_array;

struct parameter {
  struct name name;
  const struct type *type;
};

typedef ARRAY(struct parameter) parameter_array;

enum method_kind { METHOD_SERVER, METHOD_LOCAL, METHOD_CONSTRUCTOR };

struct method {
  enum method_kind kind;
  struct name name;
  struct draft *owner;
  parameter_array parameters;
  const struct type *result; /* or NULL */
  const struct selector *selector;
  struct span body; /* the token before it; with no source if it is abstract */
};

struct member {
  struct name name;
  const struct type *type;
  bool is_known;
  struct span initialiser; /* the `=` before it, if it has one */
  const struct variable *variable;
};

/* A procedure of a class: a method, or if that is NULL, the birth of a rebec. */
struct errand {
  struct procedure procedure;
  struct draft *class;
  const struct method *method;
  const struct method *constructor; /* these two may be NULL */
  const struct method *initial;
  struct span use_of_sender; /* one in its own body, or with no source */
};

typedef ARRAY(struct method *) method_array;

enum draft_stage { STAGE_NAMED, STAGE_BEGUN, STAGE_LAID_OUT };

/* A class while it is compiled. */
struct draft {
  struct rebeca_class class;
  struct draft *parent;
  bool is_declared; /* and not only named */
  enum draft_stage stage;
  ARRAY(struct draft *) interfaces;
  ARRAY(struct member) members;
  method_array methods;
  method_array all_methods; /* see methods_of */
  bool has_gathered;
  ARRAY(struct errand *) errands;
};

/* What a name means. */
struct scope_entry {
  struct name name;
  struct operand operand;
  bool is_local;
  struct scope_entry *hidden; /* of the same name */
  struct scope_entry *older;
};

/* Where `break` and `continue` lead. Each may be NULL. */
struct exits {
  const struct statement *breaking;
  const struct statement *continuing;
};

struct builder {
  struct compiler compiler;
  struct parser parser;
  struct model *model;
  struct model_request request;
  struct table meanings; /* from a symbol to its innermost scope entry, or NULL */
  struct table drafts;   /* from a symbol */
  struct table warnings; /* the offsets that have had one */
  struct scope_entry *newest;
  ARRAY(struct draft *) classes;
  ARRAY(struct errand *) errands; /* of them all, in the order that they were needed */
  struct type *string_type;
  ARRAY(const char *) strings;
  struct span main;  /* the `{` that opens it */
  bool has_declared; /* the first pass is over */

  /* The procedure in hand. */
  struct procedure *procedure;
  struct errand *errand; /* NULL outside the classes */
  bool allows_effects;
  bool is_temporal;
  unsigned temporal_count; /* of the operators in the formula */
  bool joins_strings;      /* with +, for a message that is never worked out */
  uint32_t block_start;    /* the offset of the innermost scope */
  unsigned constant_depth; /* of the calls of parse_constant */
  tail tail;
  const struct statement *whole; /* the block that `return` leaves */
  struct exits exits;
  uint32_t discarded; /* the offset of an expression whose value is not used */
};

#define REJECT(builder, ...) vd__reject(&(builder)->compiler, __VA_ARGS__)

static inline bool sees(struct builder *builder, const char *spelling) {
  return at(&builder->parser, spelling);
}

static inline bool takes(struct builder *builder, const char *spelling) {
  return vd__accept(&builder->parser, spelling);
}

static inline void demands(struct builder *builder, const char *spelling) {
  vd__expect(&builder->parser, spelling);
}

static inline struct span here(const struct builder *builder) {
  return builder->parser.token.span;
}

static inline struct span since(const struct builder *builder, struct span first) {
  return span_since(&builder->parser, first);
}

/* Drives a loop over a list with commas, of which `count` items have been parsed. Takes `closer`
 * when it comes. */
static inline bool list_goes_on(struct builder *builder, size_t count, const char *closer) {
  if (takes(builder, closer))
    return false;
  if (count > 0 && !takes(builder, ","))
    demands(builder, closer);
  return true;
}

/* load.c */

/* Goes on parsing after that token. */
void parse_from(struct builder *builder, struct span previous);

/* Prints it at once on standard error, and only once for each place in the model. */
void warn_at(struct builder *builder, struct span span, const char *message);

/* Ends the load if the word belongs to a Rebeca that is not Core. */
void refuse_extension(struct builder *builder, struct span word);

/* declare.c */

/* No class has that name yet. */
struct draft *add_class(struct builder *builder, struct name name);

void declare_all(struct builder *builder);
void skip_annotations(struct builder *builder);

/* The class of that name, which need not have been declared yet during the first pass. */
struct draft *class_named(struct builder *builder, struct name name);

/* classes.c */

/* Finds its ancestors and places its variables, unless that is done. */
void lay_out(struct builder *builder, struct draft *class);

void compile_classes(struct builder *builder);

/* These may be compiled later. */
const struct procedure *procedure_in(struct builder *builder, struct draft *class,
                                     const struct method *method);
const struct procedure *birth_for(struct builder *builder, struct draft *class,
                                  const struct method *constructor, const struct method *initial);

/* Whether one would override the other. */
bool methods_are_alike(const struct method *a, const struct method *b);

/* Its own, and then those that it inherits and does not override. */
method_array methods_of(struct builder *builder, const struct rebeca_class *class);

/* What a birth takes after the known rebecs. Either method may be NULL. */
static inline parameter_array birth_parameters(const struct method *constructor,
                                               const struct method *initial) {
  if (constructor && constructor->parameters.count > 0)
    return constructor->parameters;
  return initial ? initial->parameters : (parameter_array){0};
}

/* The known rebecs of a class, inherited ones first. */
parameter_array known_rebecs(struct builder *builder, const struct draft *class);

/* open.c */

/* Adds abstract classes that each join several of the model's, once those are laid out. An actor
 * outside may have interfaces that no class of the model has together. */
void add_joint_classes(struct builder *builder);

/* Adds a string that the model does not mention. */
void add_foreign_string(struct builder *builder);

/* Gives a birth to a class that nothing creates. */
void plan_birth(struct builder *builder, struct draft *class);

/* `method` is the constructor or the `initial` of the second, or NULL. */
_Noreturn void reject_second_birth(struct builder *builder, const struct draft *class,
                                   const struct method *method);

/* For a class whose procedures are compiled. */
void find_constraints(struct builder *builder, struct draft *class);

bool defines_compute(struct builder *builder);
struct operand apply_compute(struct builder *builder, operand_array arguments, struct span span);

/* types.c */

extern const struct type char_type, int_type, single_type;

/* NULL for `void`. */
const struct type *parse_type(struct builder *builder);
const struct type *parse_value_type(struct builder *builder);

/* Adds any dimensions that follow. */
const struct type *parse_dimensions(struct builder *builder, const struct type *item);

bool names_type(struct builder *builder, struct token token);
void consider_primitives(struct suggestion *suggestion);
bool types_are_equal(const struct type *a, const struct type *b);
const char *spell_type(struct builder *builder, const struct type *type);

/* How well a value suits a type. The better is the greater. */
enum fit { FIT_NONE, FIT_NARROWING, FIT_WIDENING, FIT_EXACT };
enum fit fit_of(const struct type *from, const struct type *to);

/* As an assignment does, and as a cast does. */
struct operand convert(struct builder *builder, struct operand operand, const struct type *type);
struct operand cast_to(struct builder *builder, struct operand operand, const struct type *type);

/* The type that two values of a choice both take. */
const struct type *common_type(struct builder *builder, const struct type *a, struct operand b);

struct operand test_instance(struct builder *builder, struct operand operand,
                             const struct type *type);

/* emit.c */

/* Returns the scope to close. */
struct scope_entry *open_scope(const struct builder *builder);
void close_scope(struct builder *builder, const struct scope_entry *scope);
struct scope_entry *bind_name(struct builder *builder, struct name name, struct operand operand);
const struct scope_entry *meaning_of(const struct builder *builder, const struct symbol *symbol);

/* As vd__did_you_mean, among the names in scope. */
const char *suggest_name(struct builder *builder, const char *word);

/* Makes `procedure` the one in hand. */
void begin_procedure(struct builder *builder, struct procedure *procedure, struct errand *errand);

/* In its frame. `name` is NULL for a temporary. */
struct operand new_variable(struct builder *builder, const char *name, const struct type *type,
                            struct span span);
struct operand read_variable(struct builder *builder, const struct variable *variable,
                             struct span span);
struct operand constant(struct builder *builder, const struct type *type, union word value,
                        struct span span);
struct operand zero_of(struct builder *builder, const struct type *type, struct span span);

/* An operand for the node, or for its value if that is constant. */
struct operand make(struct builder *builder, const struct type *type, struct expression node);

struct statement *emit(struct builder *builder, struct statement statement);
void emit_assignment(struct builder *builder, struct operand place, struct operand value);
struct operand copy_to_temporary(struct builder *builder, struct operand operand);

/* The operand as it was at its mark, whatever has been emitted since. */
struct operand preserve(struct builder *builder, struct operand operand);

/* Makes statements go to another list, and returns the one that they went to. */
static inline tail divert(struct builder *builder, tail other) {
  tail former = builder->tail;
  builder->tail = other;
  return former;
}

/* Parses an initialiser that must be constant. */
struct operand parse_constant(struct builder *builder, const struct type *type);

/* expression.c */

struct operand parse_expression(struct builder *builder);
struct operand parse_value(struct builder *builder, const struct type *type);

/* The String whose quoted spelling is in the compiler's scratch. */
struct operand keep_string(struct builder *builder, struct span span);

/* From the `(`. */
operand_array parse_arguments(struct builder *builder);

/* Ends the load unless it has a value. */
struct operand need_value(struct builder *builder, struct operand operand);

/* operators.c */

struct operand apply_unary(struct builder *builder, enum operation operation,
                           struct operand operand, struct span span);

/* Not for && and ||. */
struct operand apply_binary(struct builder *builder, enum operation operation, struct operand left,
                            struct operand right);
struct operand shift_unsigned(struct builder *builder, struct operand left, struct operand right);

/* A branch of a choice, with the statements that it needs first. */
struct branch {
  struct operand operand;
  const struct statement *effects;
  tail end; /* of those, if there are any */
};

/* In expression.c. With a precedence of 0, it is a whole expression. */
void parse_branch(struct builder *builder, struct branch *branch, unsigned least);

struct operand apply_choice(struct builder *builder, struct operand condition, struct branch *yes,
                            struct branch *no);

/* For OPERATOR_AND and OPERATOR_OR. */
struct operand apply_connective(struct builder *builder, enum operation operation,
                                struct operand left, struct branch *right);
struct operand apply_index(struct builder *builder, struct operand array, struct operand index,
                           struct span span);

/* The same place, with its indexes as they were at its mark. */
struct operand pin(struct builder *builder, struct operand place);

/* calls.c. Each starts at the `(`. */

struct operand parse_call(struct builder *builder, struct name name);
struct operand parse_send(struct builder *builder, struct operand target, struct name name);
struct operand parse_nondeterminism(struct builder *builder, struct span start);
struct operand parse_creation(struct builder *builder, struct draft *class, struct span start);

/* This starts after the word. */
struct operand parse_super(struct builder *builder, struct span start);

/* Of a method of the class in hand, or a message to `target`. The arguments suit its parameters. */
struct operand emit_call(struct builder *builder, const struct method *method,
                         struct operand target, operand_array arguments, struct span span);

struct operand self_operand(struct builder *builder, struct span span);

/* statement.c */

/* From the `{`. */
void parse_block(struct builder *builder);
void parse_initialiser(struct builder *builder, struct operand place);

/* property.c */

void parse_properties(struct builder *builder);
struct operand parse_field(struct builder *builder, struct operand rebec, struct name name);

/* From the `(`. False if the name is that of no temporal operator. */
bool parse_temporal(struct builder *builder, struct name name, struct operand *result);

/* Ends the load if the word is a temporal operator, which has been written as no call. */
void refuse_bare_operator(struct builder *builder, struct span word);

/* `right` has no type for LTL_NOT. */
struct operand apply_temporal(struct builder *builder, enum ltl_kind kind, struct operand left,
                              struct operand right, struct span span);

#endif
