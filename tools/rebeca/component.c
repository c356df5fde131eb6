/* Lists the letters that may come from outside. */
#include "tools/rebeca/component.h"

#include <stdlib.h>

#include "tools/rebeca/routes.h"

enum { MOST_VARIANTS = 1 << 12 }; /* of the arguments of one send */

/* What one word of the arguments may be: these integers, or references to these slots. */
struct domain {
  const struct type *type;
  int64_t low;
  int64_t high;
  bool is_fixed; /* so that `low` is the word itself */
};

struct environment {
  struct route_visitor visitor;
  struct system *system;
  struct text *error;
  struct table known; /* the letters so far */
  bool is_initial_resent;
  struct domain *domains;
  union word *arguments;
  uint8_t *scratch;
};

/* Narrows a domain to what an integer expression may give. */
static struct domain bound(const struct send_route *route, const struct expression *expression,
                           struct domain domain) {
  const struct type *type = scalar_of(expression->type);
  const bool is_arithmetic = expression->kind == EXPRESSION_ARITHMETIC;
  union word right;
  domain.low = MAX(domain.low, type->low);
  domain.high = MIN(domain.high, type->high);
  if (!is_arithmetic || !route_fixes(route, expression->right, &right) || right.integer <= 0)
    return domain;
  if (expression->operation == OPERATOR_BIT_AND)
    return (struct domain){domain.type, 0, MIN(domain.high, right.integer), false};
  if (expression->operation == OPERATOR_REMAINDER)
    return (struct domain){domain.type, MAX(domain.low, 1 - right.integer),
                           MIN(domain.high, right.integer - 1), false};
  return domain;
}

static struct domain domain_of(const struct system *system, const struct send_route *route,
                               const struct type *parameter, const struct expression *argument) {
  const struct type *type = scalar_of(parameter);
  union word value;
  if (route_fixes(route, argument, &value))
    return (struct domain){type, value.integer, value.integer, true};
  if (type->kind == TYPE_REFERENCE)
    return (struct domain){type, .high = system->rebec_count};
  if (type->kind == TYPE_BOOL || type->kind == TYPE_FLOAT)
    return (struct domain){type, .high = type->kind == TYPE_BOOL ? 1 : INT32_MAX};
  return bound(route, argument, (struct domain){type, type->low, type->high, false});
}

static bool add_letter(struct environment *environment, const struct letter *heading) {
  struct system *system = environment->system;
  const label_id letter =
      system_number_letter(system, heading, environment->arguments, environment->scratch);
  return letter != NO_RECORD && (table_find(&environment->known, letter + 1) ||
                                 (vd__table_put_number(&environment->known, letter + 1, 0) &&
                                  ARRAY_PUSH(&system->residents[heading->target]->offers, letter)));
}

/* False if no reference can have that value. */
static bool choose_word(const struct system *system, struct domain domain, int64_t value,
                        union word *word) {
  word->integer = value;
  if (domain.is_fixed || domain.type->kind != TYPE_REFERENCE || value == 0)
    return true;
  word->bits = system->residents[value]->ref.id;
  return may_refer_to(domain.type, system->residents[value]);
}

static bool add_letters(struct environment *environment, const struct letter *heading,
                        uint32_t width, int64_t variant_count) {
  for (int64_t variant = 0; variant < variant_count; variant++) {
    bool is_possible = true;
    int64_t digits = variant;
    for (uint32_t i = 0; i < width; i++) {
      const struct domain domain = environment->domains[i];
      const int64_t count = domain.high - domain.low + 1;
      is_possible &= choose_word(environment->system, domain, domain.low + digits % count,
                                 &environment->arguments[i]);
      digits /= count;
    }
    if (is_possible && !add_letter(environment, heading))
      return false;
  }
  return true;
}

static bool take_route(struct route_visitor *visitor, const struct send_route *route) {
  struct environment *environment = CONTAINER_OF(visitor, struct environment, visitor);
  const struct selector *selector =
      environment->system->model->selectors.items[route->send->number];
  environment->is_initial_resent |= is_initial(selector);
  if (!route->sender->is_outside || route->target->is_outside)
    return true;
  int64_t variant_count = 1;
  for (size_t i = 0; i < selector->parameter_count; i++) {
    const struct field *parameter = &selector->parameters[i];
    const struct expression *argument = route->send->items.items[i];
    const struct domain domain = domain_of(environment->system, route, parameter->type, argument);
    for (uint32_t j = 0; j < parameter->type->width && variant_count <= MOST_VARIANTS; j++) {
      environment->domains[parameter->first_word + j] = domain;
      variant_count *= domain.high - domain.low + 1;
    }
  }
  if (variant_count > MOST_VARIANTS) {
    vd__diagnose(environment->error, route->send->span,
                 "from outside the component, these arguments could have more than 4096 values; "
                 "narrow their types, or take the sender in");
    return false;
  }
  const struct letter heading = {(uint16_t)ref_slot(route->target->ref),
                                 (uint16_t)ref_slot(route->sender->ref), selector->number};
  return add_letters(environment, &heading, selector->width, variant_count);
}

static bool list_offers(struct system *system, struct text *error) {
  struct environment environment = {
      {take_route},
      system,
      error,
      .domains = malloc(LIMIT_VALUES * sizeof(struct domain)),
      .arguments = malloc(LIMIT_VALUES * sizeof(union word)),
      .scratch = malloc(system->letters.record_size),
  };
  const bool is_well = environment.domains && environment.arguments && environment.scratch &&
                       routes_visit(system, &environment.visitor);
  if (!is_well && error->length == 0)
    vd__text_add(error, "vedette: out of memory\n");
  system->is_initial_first = !environment.is_initial_resent;
  vd__table_free(&environment.known);
  free(environment.domains);
  free(environment.arguments);
  free(environment.scratch);
  return is_well;
}

static bool mark_members(struct system *system, const char *members, struct text *error) {
  for (rebec_slot slot = 1; slot <= system->rebec_count; slot++)
    system->residents[slot]->is_outside = true;
  for (const char *name = members, *end; name; name = *end ? end + 1 : NULL) {
    end = strchrnul(name, ',');
    const size_t length = (size_t)(end - name);
    rebec_slot slot = system->rebec_count;
    while (slot > 0 && (strlen(system->residents[slot]->name) != length ||
                        memcmp(system->residents[slot]->name, name, length) != 0))
      slot--;
    if (slot == 0) {
      vd__text_printf(error, "vedette: --component: `main` has no rebec named `%.*s`\n",
                      (int)length, name);
      return false;
    }
    system->residents[slot]->is_outside = false;
  }
  return true;
}

static bool sees_only_members(const struct system *system, struct text *error) {
  const struct properties *properties = &system->model->properties;
  for (size_t i = 0; i < properties->views.count; i++) {
    const struct view *view = &properties->views.items[i];
    if (system->residents[ref_slot(view->rebec->ref)]->is_outside) {
      vd__diagnose(error, view->span, "this rebec is outside the component");
      return false;
    }
  }
  return true;
}

bool system_keep_component(struct system *system, const char *members, struct text *error) {
  const bool is_well = model_can_be_abstracted(system->model, "--component", error) &&
                       mark_members(system, members, error) && sees_only_members(system, error) &&
                       list_offers(system, error);
  system->is_component = is_well;
  return is_well;
}
