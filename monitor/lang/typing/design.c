/* Checks what only models have: specs with parameters, networks, abstractions and properties. */
#include "monitor/lang/network.h"
#include "monitor/lang/typing/typing.h"

const char vd__internal_name[] = "tau";

static const char *text_of(struct name name) {
  return name.symbol ? name.symbol->text : NULL;
}

static void add_abstraction(struct compiler *compiler, struct design *design,
                            const struct spec_syntax *syntax, const struct spec *spec) {
  bool has_outcome = false;
  for (size_t i = 0; i < syntax->states.count; i++)
    has_outcome |= syntax->states.items[i]->outcome != OUTCOME_NONE;
  if (!has_outcome)
    vd__reject(compiler, spec->span, "an abstraction needs a state to `accept` or to `reject`");
  for (size_t i = 0; i < spec->automaton->states.count; i++)
    if (spec->automaton->states.items[i].otherwise.kind == OTHERWISE_REJECT)
      vd__reject(
          compiler, spec->automaton->states.items[i].otherwise.span,
          "an abstraction rejects by a state: write `otherwise -> Wrong` and `reject Wrong`");
  if (spec->automaton->obligations.count > 0)
    vd__reject(compiler, spec->automaton->obligations.items[0]->span,
               "an abstraction only says what can be reached: for what must happen, write a "
               "`property` with `AF`");
  APPEND(compiler, &design->abstractions,
         (struct abstraction){spec, text_of(syntax->subject), syntax->subject.span});
}

static void add_specs(struct compiler *compiler, struct design *design,
                      const struct spec *monitor) {
  for (size_t i = 0; i < compiler->contents.specs.count; i++) {
    const struct spec_syntax *syntax = compiler->contents.specs.items[i];
    const struct spec *spec = monitor;
    if (is_monitor(syntax)) {
      monitor++;
    } else {
      const struct spec checked = vd__check_spec(compiler, syntax);
      spec = vd__compiler_copy(compiler, &checked, sizeof checked);
    }
    if (syntax->is_abstraction)
      add_abstraction(compiler, design, syntax, spec);
    else
      APPEND(compiler, &design->specs, syntax->name.symbol->spec = spec);
  }
}

static struct network *declare_network(struct compiler *compiler,
                                       const struct network_syntax *syntax) {
  const struct name name = syntax->name;
  vd__claim_spec_name(compiler, name);
  struct network *network =
      NEW(compiler, struct network, .name = name.symbol->text, .span = name.span,
          .parameters =
              vd__resolve_fields(compiler, name.span, &syntax->parameters, USE_IN_SPEC)->fields);
  name.symbol->network = network;
  return network;
}

static void add_networks(struct compiler *compiler, struct design *design) {
  for (size_t i = 0; i < compiler->contents.networks.count; i++)
    APPEND(compiler, &design->networks,
           declare_network(compiler, compiler->contents.networks.items[i]));
  for (size_t i = 0; i < compiler->contents.networks.count; i++) {
    const struct network_syntax *syntax = compiler->contents.networks.items[i];
    vd__check_network(compiler, syntax, design->networks.items[i]);
    for (size_t j = 0; j < syntax->members.count; j++) {
      struct network *inner = syntax->members.items[j].call.name.symbol->network;
      if (inner && inner != design->networks.items[i])
        inner->is_nested = true;
    }
  }
}

const struct design *vd__check_design(struct compiler *compiler, const struct spec *monitors) {
  struct design *design = NEW_ARRAY(compiler, struct design, 1);
  add_specs(compiler, design, monitors);
  add_networks(compiler, design);
  for (size_t i = 0; i < compiler->contents.properties.count; i++) {
    const struct property *property =
        vd__check_property(compiler, compiler->contents.properties.items[i]);
    const char *name = property->name;
    vd__claim_spec_name(compiler, (struct name){symbol_for(compiler, name), property->span});
    APPEND(compiler, &design->properties, property);
  }
  return design;
}
