/* What the stages of an instantiation share. As in the compiler, the first error ends it with a
 * longjmp, and all that it allocates is in an arena.
 *
 *   members.c    unfolds a network into a tree of members
 *   domains.c    gives values to what has too many
 *   narrowing.c  reads from a guard which values a field can have
 *   ports.c      lists the actions of each process
 *   actions.c    numbers actions by their labels
 *   patterns.c   evaluates families, patterns and relabellings
 *   wiring.c     joins the members' actions into vectors
 *   roles.c      finds the members for a vector that lists them */
#ifndef TOOLS_NETWORK_ASSEMBLY_H
#define TOOLS_NETWORK_ASSEMBLY_H

#include "monitor/lang/compiler.h"
#include "monitor/lang/machine/machine.h"
#include "tools/network/instantiate.h"

enum {
  LIMIT_MEMBERS = 10000,   /* of all levels */
  LIMIT_ACTIONS = 1 << 20, /* of one pattern, and the values of one domain */
  LIMIT_TRIES = 1 << 28,   /* of values in families, and of actions against patterns */
};

/* A kind of action, whatever its values. Offers and inputs pair by these. */
struct gate {
  const char *name;
  const struct message *message;   /* as a network's patterns know it, or NULL */
  const struct protocol *protocol; /* of its targets, or NULL */
  const struct fields *arguments;
  const struct fields *results;
  uint32_t number;
  bool shows_target;
  bool is_rewired;         /* by some vector or renaming */
  ARRAY(label_id) offered; /* by any process */
};

struct action {
  struct gate *gate;        /* NULL for the internal action */
  const union word *values; /* its target, its arguments and its results */
  bool is_offered;
};

/* How a member takes an action, as the network around it sees that. */
enum polarity { POLARITY_OFFER, POLARITY_ACCEPT, POLARITY_JOINT, POLARITY_HIDDEN };

/* A field whose values cannot be listed. With no type, a handler's are only too many. */
struct lack {
  struct span span;
  const char *name;
  const struct type *type;
};

struct wire {
  contact_array contacts;
  label_id action;
  enum polarity polarity;
  const struct lack *lack; /* of an input that has only the offered values, until it is given one */
};

typedef ARRAY(struct wire) wire_array;

/* A process or a network, with its arguments. */
struct member_node {
  const char *name;
  const struct network_member *member; /* NULL for the root */
  const union word *arguments;
  union word *outer_frame; /* that of the network around it, as it was then */
  struct process *process; /* one of these two */
  const struct network *network;
  union word *frame;
  ARRAY(struct member_node *) members;
  uint32_t first_party;
  uint32_t end_party;
  wire_array wires;
};

struct assembly {
  struct compiler compiler;
  struct instantiation *result;
  struct instantiation_request request;
  ARRAY(struct member_node *) leaves; /* by party */
  size_t node_count;
  uint64_t tries;
  ARRAY(struct gate *) gates;
  ARRAY(struct action) actions; /* by label */
  struct table ports;           /* from a party, an action and a polarity */
  struct alphabet group_names;  /* of the groups that are being formed */
};

#define REFUSE(assembly, ...) vd__reject(&(assembly)->compiler, __VA_ARGS__)

static inline void demand_memory(struct assembly *assembly, bool has_memory) {
  if (!has_memory || assembly->result->lexicon.lacks_memory)
    vd__reject_out_of_memory(&assembly->compiler);
}

/* Counts a short piece of work. If the effort is cut, it ends with no diagnostic. */
static inline void keep_to_limits(struct assembly *assembly) {
  if (!effort_step(assembly->request.effort))
    longjmp(assembly->compiler.escape, 1);
}

/* members.c */

struct member_node *unfold_root(struct assembly *assembly);

/* For a node that has its name and its arguments. */
void add_process(struct assembly *assembly, struct member_node *node, const struct spec *spec);

/* `Name(1, 2)` */
const char *name_with_arguments(struct assembly *assembly, const char *name,
                                const struct fields *parameters, const union word *arguments);

/* domains.c */

/* What `-D` may call something: `owner.name`, `name`, and those with `alias`. Any may be NULL. */
struct naming {
  const char *owner;
  const char *name;
  const char *alias_owner;
  const char *alias;
};

/* The values that the command line and the type allow. */
struct domain domain_of(struct assembly *assembly, const struct type *type, struct naming naming);

/* The same for a spec's variable, which has one only if the command line names it. */
struct domain domain_of_variable(struct assembly *assembly, const struct type *type,
                                 struct naming naming);

/* The actors of a class or an interface. */
struct domain domain_of_actors(struct assembly *assembly, const struct protocol *protocol);

void domain_get(const struct domain *domain, uint64_t place, union word *value);

/* Whether a spec can only ever compute so many values of it. */
bool is_finite(const struct type *type);

_Noreturn void refuse_for_domain(struct assembly *assembly, struct span span, const char *name,
                                 const struct type *type);

/* Each of a tuple of values in turn, the last the fastest. */
struct odometer {
  const struct domain *domains;
  size_t count;
  uint64_t *places;
  union word *values; /* end to end */
};

/* `span` is blamed if there are too many. It starts before the first. */
struct odometer odometer_make(struct assembly *assembly, const struct domain *domains, size_t count,
                              struct span span);
bool odometer_next(struct odometer *odometer);

/* narrowing.c */

/* Leaves out some values of a variable of the handler's pattern that its guard cannot accept. */
struct domain narrow(struct assembly *assembly, const struct locals *locals,
                     const struct handler *handler, const struct variable *variable,
                     struct domain domain);

/* What the guard says that the variable equals, if the state alone decides that. Otherwise NULL. */
const struct expression *find_pivot(const struct locals *locals, const struct handler *handler,
                                    const struct variable *variable, struct domain domain);

/* ports.c */

/* Gives each leaf a wire for each of its ports. */
void add_ports(struct assembly *assembly, const struct member_node *root);

/* actions.c */

struct gate *gate_of_handler(struct assembly *assembly, const struct handler *handler);
struct gate *gate_of_message(struct assembly *assembly, const struct message *message);

static inline uint32_t gate_width(const struct gate *gate) {
  return 1 + fields_width(gate->arguments) + fields_width(gate->results);
}

static inline bool is_of_message(const struct assembly *assembly, label_id action,
                                 const struct message *message) {
  const struct gate *gate = assembly->actions.items[action].gate;
  return gate && gate->message == message;
}

/* The values are copied. */
label_id action_at(struct assembly *assembly, struct gate *gate, const union word *values,
                   struct span span);

/* patterns.c */

/* Gives a family's variables each of their values in turn. Start with the first three set. */
struct sweep {
  struct assembly *assembly;
  const struct family *family;
  union word *frame;
  bool has_begun;
  size_t depth;
  struct iteration iterations[LIMIT_KEYS];
};

bool sweep_next(struct sweep *sweep);

/* Lays them end to end. */
union word *evaluate_arguments(struct assembly *assembly, union word *frame,
                               const expression_array *arguments, const struct fields *fields);

uint64_t hash_of(struct assembly *assembly, union word *frame, const struct expression *expression,
                 const struct type *type);

/* These bind the pattern's variables in the frame. */
bool arguments_match(struct assembly *assembly, union word *frame, const argument_array *pattern,
                     const struct fields *fields, const union word *values);
bool action_matches(struct assembly *assembly, union word *frame, const struct action_term *pattern,
                    label_id action);

/* `source` has the arguments that it keeps. */
label_id make_action(struct assembly *assembly, union word *frame, const struct action_term *term,
                     label_id source);

void relabel(struct assembly *assembly, union word *frame, const relabelling_array *relabellings,
             wire_array *wires);

/* wiring.c */

/* Gives a network its wires, from those of its leaves. */
void wire_up(struct assembly *assembly, struct member_node *node);

#endif
