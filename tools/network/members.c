/* Unfolds a network: makes a member for each index, and groups those that share one. */
#include "tools/network/assembly.h"

const char *name_with_arguments(struct assembly *assembly, const char *name,
                                const struct fields *parameters, const union word *arguments) {
  struct text *text = &assembly->compiler.scratch;
  vd__text_add(text, name);
  if (parameters->count > 0) {
    vd__text_add(text, "(");
    lexicon_print(&assembly->result->lexicon, text, parameters, arguments);
    vd__text_add(text, ")");
  }
  return vd__keep_scratch(&assembly->compiler);
}

static bool is_read(const struct spec *spec, const struct field *parameter) {
  const binding_array *bindings = spec ? &spec->automaton->creation_bindings : NULL;
  for (size_t i = 0; bindings && i < bindings->count; i++)
    if (bindings->items[i].origin == ORIGIN_ARGUMENTS &&
        bindings->items[i].offset == parameter->offset)
      return true;
  return !spec;
}

/* `spec` is NULL for a network. An actor that is not named is the first of its class. */
static const union word *arguments_from_definitions(struct assembly *assembly, const char *owner,
                                                    const struct spec *spec,
                                                    const struct fields *parameters) {
  union word *arguments = NEW_ARRAY(&assembly->compiler, union word, fields_width(parameters) + 1);
  for (size_t i = 0; i < parameters->count; i++) {
    const struct field *field = &parameters->items[i];
    const struct domain domain =
        domain_of(assembly, field->type, (struct naming){owner, .name = field->name});
    if (domain.count == 1 || (domain.count > 0 && field->type->kind == TYPE_REFERENCE))
      domain_get(&domain, 0, arguments + field->first_word);
    else if (is_read(spec, field))
      REFUSE(assembly, field->span, "`%s` of `%s` needs one value: give it with `-D %s=VALUE`",
             field->name, owner, field->name);
  }
  return arguments;
}

static void confine(struct assembly *assembly, struct locals *locals,
                    struct confinement confinement) {
  confinement.domain = domain_of_variable(
      assembly, confinement.type, (struct naming){locals->spec->name, .name = confinement.name});
  if (confinement.domain.count > 0 || !is_finite(confinement.type))
    APPEND(&assembly->compiler, &locals->confinements, confinement);
}

static void confine_all(struct assembly *assembly, struct locals *locals) {
  const struct automaton *automaton = locals->spec->automaton;
  for (const struct statement *first = automaton->start.body; first; first = first->next) {
    const struct variable *variable = first->variable;
    if (variable->is_mutable)
      confine(assembly, locals,
              (struct confinement){variable->name, first->span, variable->type,
                                   .offset = variable->address.offset});
  }
  for (size_t i = 0; i < automaton->states.count; i++) {
    const struct state *state = &automaton->states.items[i];
    for (size_t j = 0; state->parameters && j < state->parameters->fields.count; j++) {
      const struct field *field = &state->parameters->fields.items[j];
      confine(assembly, locals,
              (struct confinement){field->name, field->span, field->type, field->first_word,
                                   .state = state});
    }
  }
}

/* The members for one class are Account1, Account2, and so on. */
static vd_ref name_actor(struct assembly *assembly, const struct protocol *class) {
  size_t number = 1;
  for (size_t i = 0; i < assembly->leaves.count; i++)
    number += assembly->leaves.items[i]->process->locals.spec->subject == class;
  vd__text_printf(&assembly->compiler.scratch, "%s%zu", class->name, number);
  const char *name = vd__keep_scratch(&assembly->compiler);
  return (vd_ref){lexicon_name(&assembly->result->lexicon, bytes_of(name)).bits};
}

static void prepare_locals(struct assembly *assembly, struct locals *locals,
                           const struct spec *spec, const union word *arguments) {
  struct lexicon *lexicon = &assembly->result->lexicon;
  locals->spec = spec;
  locals->lexicon = lexicon;
  locals->missteps = &assembly->result->missteps;
  locals->own_class = (struct protocol){.name = spec->name, .parameters = spec->parameters};
  locals->creation = (struct event){
      VERB_CREATE, .to = spec->subject ? name_actor(assembly, spec->subject) : (vd_ref){0},
      .protocol = spec->subject ?: &locals->own_class, .time = UNTIMED,
      .arguments = lexicon_payload(lexicon, &spec->parameters, arguments)};
  demand_memory(assembly, true);
  confine_all(assembly, locals);
}

void add_process(struct assembly *assembly, struct member_node *node, const struct spec *spec) {
  struct compiler *compiler = &assembly->compiler;
  struct process *process = node->process = NEW_ARRAY(compiler, struct process, 1);
  prepare_locals(assembly, &process->locals, spec, node->arguments);
  process->locals.name = node->name;
  APPEND(compiler, &assembly->leaves, node);
  APPEND(compiler, &assembly->result->parties, (struct party){.process = process});
  demand_memory(assembly, uv_mutex_init(&process->lock) == 0);
  process->start = locals_start(&process->locals, NULL);
  demand_memory(assembly, !process->locals.lacks_memory);
  if (process->start == NO_STEP)
    REFUSE(assembly, spec->span, "an assumption of `%s` fails at its start", node->name);
  if (process->start != 0 &&
      misstep_of(process->locals.missteps, process->start)->kind == MISSTEP_BEYOND)
    REFUSE(assembly, misstep_of(process->locals.missteps, process->start)->span,
           "this starts outside the domain that -D gives it");
}

static void add_parties(struct assembly *assembly, struct cluster *cluster,
                        const struct member_node *node) {
  for (uint32_t party = node->first_party; party < node->end_party; party++)
    APPEND(&assembly->compiler, &cluster->parties, party);
}

/* `Shop where v = 1, b = 2`, for the first so many indexes of a member. */
static const char *name_group(struct assembly *assembly, const char *network,
                              const struct member_node *member, size_t count, bool has_values) {
  struct text *text = &assembly->compiler.scratch;
  vd__text_printf(text, "%s %s ", network, has_values ? "where" : "for one");
  for (size_t i = 0; i < count; i++) {
    const struct variable *index = member->member->family.variables.items[i];
    vd__text_printf(text, "%s%s%s", i > 0 ? ", " : "", index->name ? index->name : "_",
                    has_values ? " = " : "");
    if (has_values)
      vd__value_print(text, index->type, member->outer_frame + index->address.offset,
                      &assembly->result->lexicon.namer);
  }
  return vd__keep_scratch(&assembly->compiler);
}

/* Members whose first so many indexes have the same names and values. */
static void add_groups(struct assembly *assembly, const struct member_node *node,
                       size_t index_count) {
  struct group {
    struct cluster cluster;
    size_t member_count;
  };
  ARRAY(struct group) groups = {0};
  alphabet_free(&assembly->group_names);
  for (size_t i = 0; i < node->members.count; i++) {
    const struct member_node *member = node->members.items[i];
    if (member->member->family.variables.count < index_count)
      continue;
    const char *name = name_group(assembly, node->name, member, index_count, true);
    const label_id number = alphabet_add(&assembly->group_names, name, strlen(name));
    demand_memory(assembly, number != NO_LABEL);
    const size_t place = number - 1;
    if (place >= groups.count)
      APPEND(&assembly->compiler, &groups,
             (struct group){
                 .cluster = {name,
                             name_group(assembly, node->network->name, member, index_count, false),
                             .is_group = true}});
    add_parties(assembly, &groups.items[place].cluster, member);
    groups.items[place].member_count++;
  }
  for (size_t i = 0; i < groups.count; i++)
    if (groups.items[i].member_count > 1 && groups.items[i].member_count < node->members.count)
      APPEND(&assembly->compiler, &assembly->result->clusters, groups.items[i].cluster);
}

static void unfold(struct assembly *assembly, struct member_node *node, const struct spec *spec);

static void add_member(struct assembly *assembly, struct member_node *node,
                       const struct network_member *member) {
  struct compiler *compiler = &assembly->compiler;
  const struct fields *parameters = member_parameters(member);
  if (++assembly->node_count > LIMIT_MEMBERS)
    REFUSE(assembly, member->span, "a network has at most %d members, at all levels",
           LIMIT_MEMBERS);
  struct member_node *inner =
      NEW(compiler, struct member_node, .member = member, .network = member->network);
  const bool has_arguments = member->arguments.count == parameters->count;
  inner->arguments =
      has_arguments ? evaluate_arguments(assembly, node->frame, &member->arguments, parameters)
                    : arguments_from_definitions(assembly, member->name, member->spec, parameters);
  inner->outer_frame =
      vd__compiler_copy(compiler, node->frame, node->network->frame_width * sizeof(union word));
  inner->name = name_with_arguments(assembly, member->name, parameters, inner->arguments);
  if (parameters->count == 0 && member->family.variables.count > 0)
    inner->name = name_group(assembly, member->name, inner, member->family.variables.count, true);
  vd__descend(compiler, member->span);
  unfold(assembly, inner, member->spec);
  ascend(compiler);
  APPEND(compiler, &node->members, inner);
}

static void add_members(struct assembly *assembly, struct member_node *node) {
  const struct network *network = node->network;
  size_t most_indexes = 0;
  node->frame = NEW_ARRAY(&assembly->compiler, union word, network->frame_width + 1);
  memcpy(node->frame, node->arguments, fields_width(&network->parameters) * sizeof(union word));
  for (size_t i = 0; i < network->members.count; i++) {
    const struct network_member *member = &network->members.items[i];
    most_indexes = MAX(most_indexes, member->family.variables.count);
    for (struct sweep sweep = {assembly, &member->family, .frame = node->frame};
         sweep_next(&sweep);)
      add_member(assembly, node, member);
  }
  for (; most_indexes > 0; most_indexes--)
    add_groups(assembly, node, most_indexes);
}

static void unfold(struct assembly *assembly, struct member_node *node, const struct spec *spec) {
  node->first_party = (uint32_t)assembly->leaves.count;
  if (spec)
    add_process(assembly, node, spec);
  else
    add_members(assembly, node);
  node->end_party = (uint32_t)assembly->leaves.count;
  struct cluster cluster = {node->name, .kind = spec ? spec->name : node->network->name};
  add_parties(assembly, &cluster, node);
  if (cluster.parties.count > 0)
    APPEND(&assembly->compiler, &assembly->result->clusters, cluster);
}

struct member_node *unfold_root(struct assembly *assembly) {
  const struct spec *spec = assembly->request.spec;
  const struct network *network = assembly->request.network;
  const char *name = assembly->result->name;
  struct member_node *root =
      NEW(&assembly->compiler, struct member_node, .name = name, .network = network,
          .arguments = arguments_from_definitions(assembly, name, spec,
                                                  spec ? &spec->parameters : &network->parameters));
  unfold(assembly, root, spec);
  if (root->end_party == 0)
    REFUSE(assembly, network->span, "with these values, `%s` has no member", name);
  return root;
}
