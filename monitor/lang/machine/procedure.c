/* Runs the statements that only procedures have. */
#include "monitor/lang/machine/procedure.h"

enum { DEEPEST_CALL = 1000 };

static struct performer *performer_of(const struct machine *machine) {
  return CONTAINER_OF(machine->witness, struct performer, witness);
}

/* False if there is no fuel, or no room on the stack for so many words. */
static bool spend(struct machine *machine, size_t width) {
  struct performer *performer = performer_of(machine);
  if (performer->fuel > 0 && performer->depth < DEEPEST_CALL &&
      width <= (size_t)(performer->stack_end - performer->stack))
    performer->fuel--;
  else
    set_fault(machine, FAULT_ENDLESS, NULL);
  return !machine->fault;
}

void vd__procedure_run(struct machine *machine, const struct procedure *procedure,
                       const union word *arguments) {
  struct performer *performer = performer_of(machine);
  union word *const caller = machine->areas[AREA_FRAME];
  union word *const frame = performer->stack;
  if (!spend(machine, procedure->frame_width))
    return;
  const uint32_t given =
      procedure->parameter_count < procedure->variables.count
          ? procedure->variables.items[procedure->parameter_count]->address.offset
          : procedure->frame_width;
  memmove(frame, arguments, given * sizeof *frame);
  clear_words(frame + given, procedure->frame_width - given);
  machine->areas[AREA_FRAME] = frame;
  performer->stack += procedure->frame_width;
  performer->depth++;
  execute(machine, procedure->body);
  if (machine->fault)
    return;
  performer->depth--;
  performer->stack = frame;
  machine->areas[AREA_FRAME] = caller;
}

/* Puts them where the next frame will start. NULL after a fault. */
static union word *evaluate_items(struct machine *machine, const struct statement *statement) {
  union word *const words = performer_of(machine)->stack;
  size_t width = 0;
  for (size_t i = 0; i < statement->items.count; i++) {
    const struct expression *item = statement->items.items[i];
    if (!spend(machine, width + item->type->width))
      return NULL;
    copy_words(words + width, fetch(machine, item, words + width), item->type->width);
    width += item->type->width;
  }
  return machine->fault ? NULL : words;
}

static const struct statement *run_call(struct machine *machine,
                                        const struct statement *statement) {
  const struct variable *result = statement->procedure->result;
  const union word *frame = evaluate_items(machine, statement);
  if (frame)
    vd__procedure_run(machine, statement->procedure, frame);
  if (!frame || machine->fault)
    return NULL;
  if (statement->variable)
    copy_words(words_at(machine, statement->variable->address), frame + result->address.offset,
               result->type->width);
  return statement->then;
}

static const struct statement *run_effect(struct machine *machine,
                                          const struct statement *statement) {
  struct performer *performer = performer_of(machine);
  const union word *items = evaluate_items(machine, statement);
  if (items)
    performer->perform(performer, machine, statement, items);
  return machine->fault ? NULL : statement->then;
}

static const struct statement *run_block(struct machine *machine,
                                         const struct statement *statement) {
  (void)machine;
  return statement->body ? statement->body : statement->then;
}

static const struct statement *run_leave(struct machine *machine,
                                         const struct statement *statement) {
  (void)machine;
  return statement->block->then;
}

static const struct statement *run_repeat(struct machine *machine,
                                          const struct statement *statement) {
  return spend(machine, 0) ? statement->block : NULL;
}

executor *vd__choose_procedural_executor(const struct statement *statement) {
  switch (statement->kind) {
  case STATEMENT_BLOCK:
    return run_block;
  case STATEMENT_LEAVE:
    return run_leave;
  case STATEMENT_REPEAT:
    return run_repeat;
  case STATEMENT_CALL:
    return run_call;
  default:
    return run_effect;
  }
}
