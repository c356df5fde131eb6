/* Quotes a network's families and relabellings, and applies the latter to names. */
#include "tools/draw/rules.h"

#include "monitor/lang/machine/machine.h"
#include "tools/draw/drawing.h"

void label_family(struct dot_label *label, unsigned depth, const struct family *family) {
  for (size_t i = 0; i < family->variables.count; i++) {
    const char *name = family->variables.items[i]->name;
    struct text line = {0};
    vd__text_printf(&line, "for %s in ", name ? name : "(…)");
    vd__quote_source(&line, family->domains.items[i]->span);
    dot_label_take(label, DOT_CONDITION, depth, &line);
  }
  if (family->condition)
    label_source(label, DOT_CONDITION, depth, "if ", family->condition->span);
}

void label_relabelling(struct dot_label *label, const struct relabelling *relabelling) {
  struct text line = {0};
  vd__text_add(&line, relabelling->to.message ? "rename " : "hide ");
  vd__quote_source(&line, relabelling->from.span);
  if (relabelling->to.message) {
    vd__text_add(&line, " -> ");
    vd__quote_source(&line, relabelling->to.span);
  }
  dot_label_take(label, DOT_FAINT, 0, &line);
  label_family(label, 1, &relabelling->family);
}

/* Whether it takes its event with any arguments. */
static bool is_total(const struct relabelling *relabelling) {
  bool is_total = !relabelling->family.condition;
  for (size_t i = 0; i < relabelling->from.arguments.count; i++)
    is_total &= !relabelling->from.arguments.items[i].value;
  return is_total;
}

bool relabel_port(struct dot *dot, const relabelling_array *rules, struct port port,
                  struct dot_label *label, port_array *shown) {
  bool is_shown = false;
  for (size_t i = 0; i < rules->count; i++) {
    const struct relabelling *rule = &rules->items[i];
    if (rule->from.message != port.event)
      continue;
    if (label)
      label_relabelling(label, rule);
    if (rule->to.message)
      ports_add(dot, shown,
                (struct port){rule->to.message, port.direction, port.node, port.is_on_box});
    is_shown |= rule->to.message != NULL;
    if (is_total(rule))
      return is_shown;
  }
  ports_add(dot, shown, port);
  return true;
}
