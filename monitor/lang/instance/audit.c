/* Lists the obligations that are open, in the order in which they were opened, and reports them. */
#include <stdlib.h>

#include "base/compare.h"
#include "monitor/lang/instance/state.h"
#include "monitor/lang/machine/expect.h"

void vd__report_debt(const struct instance *instance, struct debt debt, struct witness *witness) {
  const struct obligation *obligation = debt.obligation;
  const struct variable *variable = obligation->variable;
  if (witness->fold(witness, FAILURE_OBLIGATION, obligation->span))
    return;
  struct text message = {0};
  struct text values = {0};
  struct text expected = {0};
  if (variable) {
    vd__text_printf(&message, "eventually empty %s failed: ", variable->name);
    vd__value_print(&message, member_type(variable->type), debt.member, witness->namer);
    vd__text_add(&message, " is still there");
  } else {
    vd__text_printf(&message, "state %s is still pending", obligation->state->name);
    vd__print_state_parameters(&values, debt.slice, witness->namer);
  }
  if (debt.opening->is_overdue) {
    vd__text_add(&message, " after its deadline of ");
    vd__quote_source(&message, obligation->deadline_span);
  }
  vd__expect_for_obligation(&expected, instance->automaton, obligation);
  const struct kept_note *since = debt.opening->is_overdue && debt.opening->dated_by
                                      ? debt.opening->dated_by
                                      : debt.opening->note;
  const struct failure failure = {
      .kind = FAILURE_OBLIGATION,
      .blame = BLAME_COMPONENT,
      .span = obligation->span,
      .expected = expected.bytes,
      .obligation = obligation,
      .since = since ? &since->note : NULL,
      .is_overdue = debt.opening->is_overdue,
  };
  witness->slice = debt.slice;
  vd__report_failure(witness, failure, &message, &values);
  vd__text_free(&expected);
}

struct audit {
  const struct instance *instance;
  struct witness *witness; /* NULL if nothing is to be reported */
  ARRAY(struct debt) debts;
  bool is_incomplete;
};

/* With no memory to sort them in, debts are reported out of order rather than not at all. */
static void list_debts(struct audit *audit, struct slice *slice) {
  for (struct ring_place place = {0}; vd__next_ring(audit->instance->automaton, slice, &place);) {
    struct debt debt = {.obligation = place.obligation, .slice = slice, .member = place.member};
    while ((debt.opening = ring_next(*place.ring, debt.opening))) {
      if (debt.opening->is_overdue || ARRAY_PUSH(&audit->debts, debt))
        continue;
      audit->is_incomplete = true;
      if (audit->witness)
        vd__report_debt(audit->instance, debt, audit->witness);
    }
  }
}

static void list_all_debts(struct audit *audit) {
  const struct instance *instance = audit->instance;
  for (uint32_t i = 0; instance->opening_count > 0 && i < slice_count(instance); i++)
    list_debts(audit, slice_at(instance, i));
}

static int compare_debts(const void *left, const void *right) {
  const uint64_t a = ((const struct debt *)left)->opening->sequence;
  const uint64_t b = ((const struct debt *)right)->opening->sequence;
  return COMPARE(a, b);
}

static void report_debts(struct audit *audit) {
  if (audit->debts.count > 1)
    qsort(audit->debts.items, audit->debts.count, sizeof(struct debt), compare_debts);
  for (size_t i = 0; i < audit->debts.count; i++)
    vd__report_debt(audit->instance, audit->debts.items[i], audit->witness);
  free(audit->debts.items);
}

void vd__audit_slice(const struct instance *instance, struct slice *slice,
                     struct witness *witness) {
  struct audit audit = {.instance = instance, .witness = witness};
  list_debts(&audit, slice);
  report_debts(&audit);
}

void vd__instance_report_obligations(const struct instance *instance, struct witness *witness) {
  struct audit audit = {.instance = instance, .witness = witness};
  list_all_debts(&audit);
  report_debts(&audit);
}

/* Those that have no date yet go last. */
static int compare_dues(const void *left, const void *right) {
  const struct opening *a = ((const struct debt *)left)->opening;
  const struct opening *b = ((const struct debt *)right)->opening;
  if (a->due == b->due)
    return compare_debts(left, right);
  return b->due == UNTIMED || (a->due != UNTIMED && a->due < b->due) ? -1 : 1;
}

bool vd__restart_timers(struct instance *instance) {
  struct audit audit = {.instance = instance};
  list_all_debts(&audit);
  struct debt *debts = audit.debts.items;
  size_t count = 0;
  for (size_t i = 0; i < audit.debts.count; i++)
    if (debts[i].obligation->deadline != VD_FOREVER)
      debts[count++] = debts[i];
  if (count > 1)
    qsort(debts, count, sizeof *debts, compare_dues);
  for (size_t i = 0; i < count; i++)
    list_append(&instance->timers[debts[i].obligation->index], &debts[i].opening->link);
  free(audit.debts.items);
  return !audit.is_incomplete;
}
