/* Lists the actions that each handler of each process may take. */
#include <stdlib.h>

#include "base/compare.h"
#include "monitor/lang/typing/types.h"
#include "tools/network/assembly.h"

/* One handler's, while they are listed. */
struct listing {
  struct assembly *assembly;
  uint32_t party;
  struct member_node *leaf;
  struct gate *gate; /* NULL for the internal action */
  enum polarity polarity;
  struct panel panel;
  uint32_t pivot_word;          /* among the values of an action */
  ARRAY(struct domain) domains; /* of the target and each field */

  struct lack lack; /* the first of those that has no end, if it has a type */
};

static enum polarity polarity_of(const struct handler *handler) {
  if (takes_internal_step(handler))
    return POLARITY_HIDDEN;
  return makes_offer(handler) ? POLARITY_OFFER : POLARITY_ACCEPT;
}

static bool is_about_self(const struct spec *spec, const struct handler *handler) {
  const enum verb verb = handler->verb;
  return handler->target == TARGET_SELF || (spec->scope == SPEC_COMPONENT && verb == VERB_CREATE) ||
         (spec->scope == SPEC_CLASS && verb != VERB_EMIT && verb != VERB_CREATE &&
          !is_directory_verb(verb));
}

/* Its own creation is its start, and no code is there to give probes their values. */
static bool is_transition(const struct spec *spec, const struct handler *handler) {
  for (size_t i = 0; handler->verb == VERB_DONE && i < handler->routine.bindings.count; i++)
    if (handler->routine.bindings.items[i].origin == ORIGIN_RESULTS)
      return false;
  return handler->verb != VERB_CREATE || !is_about_self(spec, handler);
}

static const struct variable *find_binding(const binding_array *bindings, enum origin origin,
                                           size_t offset) {
  for (size_t i = 0; i < bindings->count; i++)
    if (bindings->items[i].origin == origin && bindings->items[i].offset == offset)
      return bindings->items[i].variable;
  return NULL;
}

/* What the pattern calls a field, or NULL. */
static const char *name_in_pattern(const struct handler *handler, enum origin origin,
                                   const struct field *field) {
  const struct variable *key = find_binding(&handler->keys, origin, field->offset);
  for (size_t i = 0; i < handler->names.count; i++)
    if (handler->names.items[i].field == field->name)
      return handler->names.items[i].variable->name;
  return key ? key->name : NULL;
}

/* `otherwise` takes the inputs that a guard refuses, so they cannot be left out. */
static void add_domain(struct listing *listing, enum origin origin, const struct field *field,
                       uint32_t word, struct domain domain) {
  const struct locals *locals = &listing->leaf->process->locals;
  const struct handler *handler = listing->panel.handler;
  const struct variable *variable = find_binding(&handler->routine.bindings, origin, field->offset);
  if (variable) {
    if (!listing->panel.is_input || !has_fallback(locals->spec))
      domain = narrow(listing->assembly, locals, handler, variable, domain);
    if (!listing->panel.pivot) {
      listing->panel.pivot = find_pivot(locals, handler, variable, domain);
      listing->pivot_word = word;
    }
  }
  if (domain.count == 0 && !listing->lack.type)
    listing->lack = (struct lack){
        handler->span, field->name ? field->name : name_in_pattern(handler, origin, field),
        domain.type};
  APPEND(&listing->assembly->compiler, &listing->domains, domain);
}

/* Where no member is of the class, a target that the pattern does not name is just somebody. */
static struct domain domain_of_target(struct listing *listing) {
  struct assembly *assembly = listing->assembly;
  const struct locals *locals = &listing->leaf->process->locals;
  const struct handler *handler = listing->panel.handler;
  union word only = {.bits = locals->creation.to.id};
  if (handler->protocol && !is_about_self(locals->spec, handler)) {
    const struct domain actors = domain_of_actors(assembly, handler->protocol);
    if (actors.count > 0 || name_in_pattern(handler, ORIGIN_TARGET, &(struct field){0}))
      return actors;
    only = lexicon_name(&assembly->result->lexicon, bytes_of(handler->protocol->name));
  }
  return (struct domain){&vd__actor_type, 1, .low = only.integer};
}

static void add_fields(struct listing *listing, enum origin origin, const struct fields *fields,
                       uint32_t first_word) {
  for (const struct field *field = fields->items; field < fields->items + fields->count; field++) {
    const struct naming naming = {listing->gate->name, field->name,
                                  listing->leaf->process->locals.spec->name,
                                  name_in_pattern(listing->panel.handler, origin, field)};
    add_domain(listing, origin, field, first_word + field->first_word,
               domain_of(listing->assembly, field->type, naming));
  }
}

static port_id port_for(struct listing *listing, label_id action) {
  struct assembly *assembly = listing->assembly;
  struct process *process = listing->leaf->process;
  const uint64_t key =
      (uint64_t)(listing->party + 1) << 34 | (uint64_t)action << 2 | listing->polarity;
  const struct table_entry *known = table_find(&assembly->ports, key);
  if (known)
    return (port_id)known->number;
  demand_memory(assembly, vd__table_put_number(&assembly->ports, key, process->port_count));
  struct contact *contact =
      NEW(&assembly->compiler, struct contact, listing->party, process->port_count);
  APPEND(&assembly->compiler, &listing->leaf->wires,
         (struct wire){{contact, 1, 1}, action, .polarity = listing->polarity});
  return process->port_count++;
}

static void add_socket(struct listing *listing, const union word *values) {
  struct assembly *assembly = listing->assembly;
  struct lexicon *lexicon = &assembly->result->lexicon;
  struct gate *gate = listing->gate;
  const label_id label = action_at(assembly, gate, values, listing->panel.handler->span);
  struct action *action = &assembly->actions.items[label];
  if (listing->polarity == POLARITY_OFFER && !action->is_offered) {
    action->is_offered = true;
    APPEND(&assembly->compiler, &gate->offered, label);
  }
  const struct socket socket = {
      port_for(listing, label),
      values[listing->pivot_word].integer,
      {values->bits},
      lexicon_payload(lexicon, gate->arguments, values + 1),
      lexicon_payload(lexicon, gate->results, values + 1 + fields_width(gate->arguments))};
  demand_memory(assembly, true);
  keep_to_limits(assembly);
  APPEND(&assembly->compiler, &listing->panel.sockets, socket);
}

/* An input with no end of its own to its values takes those that are offered. */
static void add_offered(struct listing *listing) {
  const struct gate *gate = listing->gate;
  const struct domain *domains = listing->domains.items;
  union word *values = NEW_ARRAY(&listing->assembly->compiler, union word, gate_width(gate));
  for (size_t i = 0; i < gate->offered.count; i++) {
    copy_words(values, listing->assembly->actions.items[gate->offered.items[i]].values,
               gate_width(gate));
    if (!gate->shows_target && domains[0].count > 0)
      domain_get(&domains[0], 0, values);
    bool fits = true;
    for (size_t j = 0, word = 0; j < listing->domains.count; word += domains[j++].type->width)
      fits &= domains[j].count == 0 || domain_has(&domains[j], values + word);
    if (fits || (i + 1 == gate->offered.count && listing->panel.sockets.count == 0))
      add_socket(listing, values);
  }
  listing->lack.span = listing->panel.handler->span;
  const struct lack *lack =
      vd__compiler_copy(&listing->assembly->compiler, &listing->lack, sizeof *lack);
  for (size_t i = 0; i < listing->panel.sockets.count; i++)
    listing->leaf->wires.items[listing->panel.sockets.items[i].port].lack = lack;
}

static void add_sockets(struct listing *listing) {
  struct assembly *assembly = listing->assembly;
  const struct gate *gate = listing->gate;
  const struct span span = listing->panel.handler->span;
  add_domain(listing, ORIGIN_TARGET, &(struct field){0}, 0, domain_of_target(listing));
  add_fields(listing, ORIGIN_ARGUMENTS, gate->arguments, 1);
  add_fields(listing, ORIGIN_RESULTS, gate->results, 1 + fields_width(gate->arguments));
  double total = 1;
  for (size_t i = 0; i < listing->domains.count; i++)
    total *=
        listing->domains.items[i].count > 0 ? (double)listing->domains.items[i].count : INFINITY;
  if (total > LIMIT_ACTIONS && listing->panel.is_input && !gate->is_rewired &&
      gate->offered.count > 0) {
    add_offered(listing);
    return;
  }
  if (listing->lack.type)
    refuse_for_domain(assembly, span, listing->lack.name, listing->lack.type);
  for (struct odometer odometer =
           odometer_make(assembly, listing->domains.items, listing->domains.count, span);
       odometer_next(&odometer);)
    add_socket(listing, odometer.values);
}

static int compare_sockets(const void *left, const void *right) {
  const struct socket *a = left;
  const struct socket *b = right;
  return COMPARE(a->pivot, b->pivot) ?: COMPARE(a->port, b->port);
}

static void add_panel(struct assembly *assembly, uint32_t party, const struct handler *handler) {
  struct listing listing = {assembly, party, assembly->leaves.items[party],
                            .polarity = polarity_of(handler), .panel.handler = handler};
  struct panel *panel = &listing.panel;
  panel->is_input = listing.polarity == POLARITY_ACCEPT;
  if (listing.polarity == POLARITY_HIDDEN) {
    APPEND(&assembly->compiler, &panel->sockets,
           (struct socket){.port = port_for(&listing, INTERNAL)});
  } else {
    listing.gate = gate_of_handler(assembly, handler);
    add_sockets(&listing);
  }
  if (panel->pivot)
    qsort(panel->sockets.items, panel->sockets.count, sizeof(struct socket), compare_sockets);
  APPEND(&assembly->compiler, &listing.leaf->process->panels, *panel);
}

static void add_panels(struct assembly *assembly, bool are_inputs) {
  for (uint32_t party = 0; party < assembly->leaves.count; party++) {
    const struct spec *spec = assembly->leaves.items[party]->process->locals.spec;
    for (size_t i = 0; i < spec->automaton->handlers.count; i++) {
      const struct handler *handler = spec->automaton->handlers.items[i];
      if (is_transition(spec, handler) && (polarity_of(handler) == POLARITY_ACCEPT) == are_inputs)
        add_panel(assembly, party, handler);
    }
  }
}

static void mark_rewired(struct assembly *assembly, const struct action_term *term) {
  if (term->message)
    gate_of_message(assembly, term->message)->is_rewired = true;
}

static void mark_renamed(struct assembly *assembly, const relabelling_array *relabellings) {
  for (size_t i = 0; i < relabellings->count; i++) {
    if (!relabellings->items[i].to.message)
      continue;
    mark_rewired(assembly, &relabellings->items[i].from);
    mark_rewired(assembly, &relabellings->items[i].to);
  }
}

/* Values may reach such a gate from another. */
static void mark_all_rewired(struct assembly *assembly, const struct member_node *node) {
  const struct network *network = node->network;
  mark_renamed(assembly, &network->relabellings);
  for (size_t i = 0; i < network->vectors.count; i++) {
    const struct sync_vector *vector = &network->vectors.items[i];
    for (size_t j = 0; j < vector->roles.count; j++) {
      mark_rewired(assembly, &vector->roles.items[j].action);
      mark_rewired(assembly, &vector->result);
    }
  }
  for (size_t i = 0; i < node->members.count; i++) {
    mark_renamed(assembly, &node->members.items[i]->member->relabellings);
    if (node->members.items[i]->network)
      mark_all_rewired(assembly, node->members.items[i]);
  }
}

void add_ports(struct assembly *assembly, const struct member_node *root) {
  if (root->network)
    mark_all_rewired(assembly, root);
  add_panels(assembly, false);
  add_panels(assembly, true);
}
