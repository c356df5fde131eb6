/* Runs the stages of an instantiation. */
#include "tools/network/assembly.h"

/* An input that no offer has met is open to all its values. */
static void refuse_lack(struct assembly *assembly, const struct lack *lack) {
  if (lack && lack->type)
    refuse_for_domain(assembly, lack->span, lack->name, lack->type);
  if (lack)
    REFUSE(assembly, lack->span, "this has more than %d values: narrow its domains", LIMIT_ACTIONS);
}

static void add_vectors(struct assembly *assembly, const wire_array *wires) {
  struct compiler *compiler = &assembly->compiler;
  struct instantiation *result = assembly->result;
  for (size_t i = 0; i < result->parties.count; i++) {
    struct process *process = result->parties.items[i].process;
    process->is_wired = NEW_ARRAY(compiler, bool, process->port_count + 1);
  }
  result->vectors.items = NEW_ARRAY(compiler, struct vector, wires->count + 1);
  for (const struct wire *wire = wires->items; result->vectors.count < wires->count; wire++) {
    refuse_lack(assembly, wire->lack);
    result->vectors.items[result->vectors.count++] =
        (struct vector){wire->contacts, wire->action, wire->polarity == POLARITY_HIDDEN};
    for (size_t i = 0; i < wire->contacts.count; i++) {
      const struct contact contact = wire->contacts.items[i];
      result->parties.items[contact.party].process->is_wired[contact.port] = true;
    }
  }
}

static void assemble(struct assembly *assembly) {
  APPEND(&assembly->compiler, &assembly->actions, (struct action){0});
  struct member_node *root = unfold_root(assembly);
  add_ports(assembly, root);
  wire_up(assembly, root);
  add_vectors(assembly, &root->wires);
}

/* An observer for each value of its parameters. */
static void assemble_observers(struct assembly *assembly) {
  struct compiler *compiler = &assembly->compiler;
  const struct spec *spec = assembly->request.spec;
  const struct fields *parameters = &spec->parameters;
  struct domain *domains = NEW_ARRAY(compiler, struct domain, parameters->count + 1);
  for (size_t i = 0; i < parameters->count; i++) {
    const struct field *field = &parameters->items[i];
    domains[i] = domain_of(assembly, field->type, (struct naming){spec->name, .name = field->name});
    if (domains[i].count == 0)
      refuse_for_domain(assembly, field->span, field->name, field->type);
  }
  for (struct odometer odometer = odometer_make(assembly, domains, parameters->count, spec->span);
       odometer_next(&odometer); keep_to_limits(assembly))
    add_process(assembly,
                NEW(compiler, struct member_node, .arguments = odometer.values,
                    .name = name_with_arguments(assembly, spec->name, parameters, odometer.values)),
                spec);
}

/* The assembly is in the caller's frame, so its contents survive the longjmp. */
static NOINLINE bool attempt(struct assembly *assembly) {
  if (setjmp(assembly->compiler.escape) != 0)
    return false;
  (assembly->request.is_observer ? assemble_observers : assemble)(assembly);
  return true;
}

bool instantiate(struct instantiation *instantiation, struct instantiation_request request,
                 struct text *error) {
  const struct span span = request.spec ? request.spec->span : request.network->span;
  *instantiation = (struct instantiation){request.spec ? request.spec->name : request.network->name,
                                          .missteps = missteps_make()};
  lexicon_open(&instantiation->lexicon);
  struct assembly assembly = {
      {.error = error, .path = span.source->name}, instantiation, .request = request};
  const bool is_whole = attempt(&assembly);
  instantiation->arena = assembly.compiler.arena;
  vd__text_free(&assembly.compiler.scratch);
  vd__table_free(&assembly.ports);
  alphabet_free(&assembly.group_names);
  return is_whole;
}

void instantiation_free(struct instantiation *instantiation) {
  for (size_t i = 0; i < instantiation->parties.count; i++)
    process_close(instantiation->parties.items[i].process);
  alphabet_free(&instantiation->actions);
  interner_free(&instantiation->missteps);
  lexicon_close(&instantiation->lexicon);
  vd__arena_free(&instantiation->arena);
}
