/* Performs the effects of procedures. Choices are enumerated like the digits of a counter: a run
 * takes those that the last one made, but for the next value of the last that has one. */
#include "tools/rebeca/runner.h"

#include <stdlib.h>

#include "tools/rebeca/routes.h"

enum {
  STACK_WORDS = 16 * LIMIT_VALUES,
  FUEL = 50000000,
  MOST_UPSHOTS = 1 << 20,
  MOST_EFFECTS = 1 << 16,
  LARGEST_RECORD = (LIMIT_VALUES + 1) * sizeof(union word), /* in bytes */
};

static struct runner *runner_of(struct witness *witness) {
  return CONTAINER_OF(witness, struct runner, performer.witness);
}

/* Ends the run. True if it is to be put in words. */
static bool halt(struct runner *runner, check_id check) {
  runner->failure = runner->failure == NO_CHECK ? check : runner->failure;
  set_fault(runner->machine, FAULT_HALT, NULL);
  return runner->failure == runner->worded_check && !runner->mishap.kind &&
         runner->upshots.count >= runner->first_worded;
}

static void fail_with(struct runner *runner, check_id check, const char *kind, struct span span,
                      const char *reason) {
  if (!halt(runner, check))
    return;
  runner->mishap = (struct mishap){.kind = kind, .span = span};
  vd__quote_source(&runner->mishap.message, span);
  vd__text_printf(&runner->mishap.message, " failed: %s", reason);
}

static void reach_limit(struct runner *runner, struct span span, const char *reason) {
  fail_with(runner, system_limit_check(runner->system), "limit", span, reason);
}

static void lack_memory(struct runner *runner) {
  runner->has_given_up = true;
  (void)halt(runner, system_limit_check(runner->system));
}

/* The first in it, or NULL. */
static const struct expression *find_reference(const struct expression *test) {
  if (!test || test->type->kind == TYPE_REFERENCE)
    return test;
  return find_reference(test->left) ?: find_reference(test->right);
}

/* A witness is told only the place of the check that fails. */
static void note_miscast(struct runner *runner, struct span span) {
  statement_list code = {0};
  if (!gather_statements(&code, runner->procedure->body))
    lack_memory(runner);
  for (size_t i = 0; i < code.count && !runner->miscast; i++) {
    const struct statement *check = code.items[i];
    const struct expression *rebec =
        check->kind == STATEMENT_CHECK && check->failure == FAILURE_INTERFACE &&
                check->span.source == span.source && check->span.offset == span.offset &&
                check->span.length == span.length
            ? find_reference(check->value)
            : NULL;
    if (rebec)
      runner->miscast = ref_slot((vd_ref){evaluate(runner->machine, rebec).bits});
  }
  free(code.items);
}

static bool fold(struct witness *witness, enum failure_kind kind, struct span span) {
  struct runner *runner = runner_of(witness);
  if (kind == FAILURE_INTERFACE && runner->system->model->is_open)
    note_miscast(runner, span);
  return !halt(runner, kind == FAILURE_REQUIRE ? CHECK_ASSERTION : CHECK_FAULT);
}

static void word_failure(struct witness *witness, const struct failure *failure) {
  static const char *const kinds[] = {[FAILURE_REQUIRE] = "assertion",
                                      [FAILURE_INTERFACE] = "cast",
                                      [FAILURE_DIVISION] = "division",
                                      [FAILURE_RANGE] = "range"};
  struct mishap *mishap = &runner_of(witness)->mishap;
  *mishap = (struct mishap){.kind = kinds[failure->kind], .span = failure->span};
  vd__text_add(&mishap->message, failure->message);
  vd__text_add(&mishap->values, failure->values);
}

/* Turns the evaluator's own fault into a failure, while the machine is still as it was then. */
static void conclude(struct runner *runner) {
  struct machine *machine = runner->machine;
  if (!machine->fault || machine->fault >= FAULT_ENDLESS)
    return;
  vd__report_fault(machine);
  machine->fault = FAULT_HALT;
}

static uint32_t choose(struct runner *runner, uint32_t count) {
  if (runner->chosen == runner->choices.count &&
      !ARRAY_PUSH(&runner->choices, (struct choice){0, count})) {
    lack_memory(runner);
    return 0;
  }
  return runner->choices.items[runner->chosen++].taken;
}

/* False if all have been tried. */
static bool move_to_next_choices(struct runner *runner) {
  for (; runner->choices.count > 0; runner->choices.count--) {
    struct choice *last = &runner->choices.items[runner->choices.count - 1];
    if (++last->taken < last->count)
      return true;
  }
  return false;
}

/* Returns its place. */
static size_t add_effect(struct runner *runner, struct effect effect, bool is_early) {
  if (!ARRAY_PUSH(&runner->effects, effect)) {
    lack_memory(runner);
    return 0;
  }
  if (!is_early)
    return runner->effects.count - 1;
  struct effect *place = &runner->effects.items[runner->early_end];
  memmove(place + 1, place, (runner->effects.count - 1 - runner->early_end) * sizeof *place);
  *place = effect;
  return runner->early_end++;
}

static vd_ref own_ref(const struct machine *machine) {
  return (vd_ref){machine->areas[AREA_CREATION][SELF_WORD].bits};
}

static void send(struct runner *runner, const struct statement *statement,
                 const union word *items) {
  struct system *system = runner->system;
  const vd_ref target = {evaluate(runner->machine, statement->value).bits};
  if (runner->machine->fault)
    return;
  if (vd_ref_is_null(target)) {
    fail_with(runner, CHECK_FAULT, "null", statement->span, "the rebec is null");
  } else if (!class_of_ref(system->model, target)->servers[statement->number]) {
    runner->miscast = ref_slot(target);
    fail_with(runner, CHECK_FAULT, "cast", statement->span, "the rebec has no such message server");
  } else if (runner->effects.count - runner->early_end > MOST_EFFECTS) {
    reach_limit(runner, statement->span, "one step sends too many messages");
  } else {
    const struct letter heading = {(uint16_t)ref_slot(target),
                                   (uint16_t)ref_slot(own_ref(runner->machine)), statement->number};
    const label_id letter = system_number_letter(system, &heading, items, runner->scratch);
    if (letter == NO_RECORD)
      lack_memory(runner);
    else
      (void)add_effect(runner, (struct effect){EFFECT_SEND, heading.target, letter, 0},
                       runner->is_starting && statement->is_first);
  }
}

/* The child's variables go on the stack, after the arguments. */
static void create(struct runner *runner, const struct statement *statement,
                   const union word *items) {
  struct performer *performer = &runner->performer;
  struct machine *machine = runner->machine;
  const struct rebeca_class *class = runner->system->model->classes.items[statement->number - 1];
  const vd_ref creator = own_ref(machine);
  const rebec_slot slot = vd_ref_is_null(creator)
                              ? ++runner->births
                              : system_child(runner->system, ref_slot(creator),
                                             (uint32_t)++machine->areas[AREA_SLICE]->bits, class);
  union word *const stack = performer->stack;
  union word *const variables = stack + statement->procedure->frame_width;
  if (slot == 0) {
    lack_memory(runner);
    return;
  }
  if (slot > LIMIT_REBECS ||
      class->width + statement->procedure->frame_width > performer->stack_end - stack) {
    reach_limit(runner, statement->span, "there are too many rebecs");
    return;
  }
  const vd_ref child = ref_make(slot, class->number);
  union word creation[CREATION_WORDS] = {{.bits = child.id},
                                         {.bits = creator.id ? creator.id : child.id}};
  union word *const own_creation = machine->areas[AREA_CREATION];
  union word *const own_variables = machine->areas[AREA_SLICE];
  const struct procedure *const own_procedure = runner->procedure;
  const uint32_t birth = system_number_birth(runner->system, class, items, runner->scratch);
  if (birth == NO_RECORD)
    lack_memory(runner);
  const size_t place =
      add_effect(runner, (struct effect){EFFECT_CREATE, slot, 0, birth}, runner->is_starting);
  clear_words(variables, class->width);
  performer->stack = variables + class->width;
  machine->areas[AREA_CREATION] = creation;
  machine->areas[AREA_SLICE] = variables;
  runner->procedure = statement->procedure;
  vd__procedure_run(machine, statement->procedure, items);
  conclude(runner);
  runner->procedure = own_procedure;
  machine->areas[AREA_CREATION] = own_creation;
  machine->areas[AREA_SLICE] = own_variables;
  performer->stack = stack;
  if (machine->fault)
    return;
  runner->effects.items[place].number =
      system_number_variables(runner->system, slot, variables, runner->scratch);
  if (runner->effects.items[place].number == 0)
    lack_memory(runner);
  words_at(machine, statement->variable->address)->bits = child.id;
}

static void perform(struct performer *performer, struct machine *machine,
                    const struct statement *statement, const union word *items) {
  struct runner *runner = runner_of(&performer->witness);
  if (statement->kind == STATEMENT_CHOOSE)
    words_at(machine, statement->variable->address)->bits = choose(runner, statement->number);
  else if (statement->kind == STATEMENT_SEND)
    send(runner, statement, items);
  else
    create(runner, statement, items);
}

/* Code to run, and for whom. */
struct task {
  const struct procedure *procedure;
  rebec_slot rebec; /* 0 for main */
  rebec_slot sender;
  part_value variables; /* 0 at its birth */
  uint32_t arguments;   /* a letter, or then a birth */
};

static void load_task(struct runner *runner, const struct task *task, union word *creation) {
  const struct system *system = runner->system;
  creation[SELF_WORD].bits = system->residents[task->rebec]->ref.id;
  creation[SENDER_WORD].bits = system->residents[task->sender]->ref.id;
  if (task->variables) {
    system_read_variables(system, task->rebec, task->variables, runner->words);
    system_read_arguments(system, task->arguments, runner->performer.stack);
  } else {
    clear_words(runner->words, system->residents[task->rebec]->class->width);
    memcpy(runner->performer.stack, interner_get(&system->births, task->arguments),
           system->births.record_size);
  }
}

static void run_once(struct runner *runner, const struct task *task) {
  struct system *system = runner->system;
  const struct resident *rebec = task->rebec ? system->residents[task->rebec] : NULL;
  const struct procedure *procedure = task->procedure;
  union word creation[CREATION_WORDS] = {0};
  struct machine machine = {.areas = {creation, runner->words},
                            .witness = &runner->performer.witness};
  struct upshot upshot = {.first_effect = (uint32_t)runner->effects.count};
  runner->machine = &machine;
  runner->failure = NO_CHECK;
  runner->procedure = procedure;
  runner->chosen = runner->births = runner->miscast = 0;
  runner->early_end = runner->effects.count;
  runner->is_starting = !rebec;
  runner->performer.depth = 0;
  runner->performer.stack = runner->words + (rebec ? rebec->class->width : 0);
  if (rebec)
    load_task(runner, task, creation);
  vd__procedure_run(&machine, procedure, runner->performer.stack);
  if (machine.fault == FAULT_ENDLESS || runner->choice_rounds++ == MOST_UPSHOTS)
    reach_limit(runner, procedure->span,
                machine.fault ? "it loops or recurses too long" : "it has too many choices");
  conclude(runner);
  if (rebec && !machine.fault &&
      !(upshot.variables =
            system_number_variables(system, task->rebec, runner->words, runner->scratch)))
    lack_memory(runner);
  upshot.failure = runner->failure;
  upshot.miscast = runner->miscast;
  upshot.effect_count = (uint32_t)runner->effects.count - upshot.first_effect;
  upshot.is_last = upshot.failure == system_limit_check(system) || !move_to_next_choices(runner);
  runner->has_given_up |= !ARRAY_PUSH(&runner->upshots, upshot);
  runner->machine = NULL;
  runner_labour(runner);
}

void runner_labour(struct runner *runner) {
  enum { LABOURS_BETWEEN_LOOKS = 256 };
  if (++runner->labours % LABOURS_BETWEEN_LOOKS == 0)
    runner->has_given_up |= allowance_check(&runner->allowance, 0) != CUT_NONE;
}

static void run_all(struct runner *runner, struct task task) {
  runner->choices.count = runner->choice_rounds = 0;
  runner->performer.fuel = FUEL;
  do
    run_once(runner, &task);
  while (!runner->has_given_up && !runner->upshots.items[runner->upshots.count - 1].is_last);
}

void runner_start(struct runner *runner) {
  run_all(runner, (struct task){.procedure = runner->system->model->main});
}

static struct task task_of(const struct runner *runner, part_value variables, label_id label) {
  const struct letter *letter = letter_of(runner->system, label);
  return (struct task){runner->system->residents[letter->target]->class->servers[letter->selector],
                       letter->target, letter->sender, variables, label};
}

void runner_serve(struct runner *runner, part_value variables, label_id letter) {
  run_all(runner, task_of(runner, variables, letter));
}

void runner_bear(struct runner *runner, rebec_slot slot, rebec_slot sender, uint32_t birth) {
  const struct resident *rebec = runner->system->residents[slot];
  run_all(runner, (struct task){rebec->class->birth, slot, sender, 0, birth});
}

bool runner_finds_disabled(struct runner *runner, part_value variables, label_id letter) {
  struct task task = task_of(runner, variables, letter);
  const struct rebeca_class *class = runner->system->residents[task.rebec]->class;
  task.procedure = class->constraints[letter_of(runner->system, letter)->selector];
  if (!task.procedure)
    return false;
  run_all(runner, task);
  return !runner->has_given_up &&
         runner->upshots.items[--runner->upshots.count].failure == NO_CHECK &&
         runner->words[class->width + task.procedure->result->address.offset].integer;
}

bool runner_test(struct runner *runner, check_id check, struct named_condition condition,
                 union word *slice) {
  struct machine machine = {.areas[AREA_SLICE] = slice, .witness = &runner->performer.witness};
  const bool holds = evaluate(&machine, condition.condition).integer && !machine.fault;
  if (holds || check != runner->worded_check)
    return holds;
  runner->machine = &machine;
  runner->failure = check;
  if (machine.fault)
    vd__report_fault(&machine);
  else
    vd__report_check(&machine,
                     &(struct statement){.value = condition.condition, .span = condition.span});
  runner->machine = NULL;
  return false;
}

bool runner_open(struct runner *runner, struct system *system) {
  *runner = (struct runner){
      .performer = {{.namer = &system->namer, .fail = word_failure, .fold = fold},
                    .perform = perform},
      .system = system,
      .allowance = system->options.allowance,
      .worded_check = NO_CHECK,
      .words = malloc(STACK_WORDS * sizeof(union word)),
      .scratch = malloc(LARGEST_RECORD),
  };
  runner->performer.stack_end = runner->words ? runner->words + STACK_WORDS : NULL;
  return runner->words && runner->scratch;
}

void runner_close(struct runner *runner) {
  free(runner->upshots.items);
  free(runner->effects.items);
  free(runner->choices.items);
  free(runner->words);
  free(runner->scratch);
  mishap_free(&runner->mishap);
}
