/* Runs statements. */
#include "monitor/lang/bounds.h"
#include "monitor/lang/instance/openings.h"
#include "monitor/lang/machine/arithmetic.h"
#include "monitor/lang/machine/procedure.h"
#include "monitor/lang/values/entries.h"

/* A statement that changes a place, with its operands already evaluated. */
struct change {
  struct machine *machine;
  const struct statement *statement;
  const union word *value;
  const union word *const *keys; /* for each step of the path */
};

/* Stands for a value or a key that a statement does not have. */
static const union word no_operand;

static bool lack_memory(struct machine *machine) {
  set_fault(machine, FAULT_MEMORY, NULL);
  return false;
}

static void fault_in(struct machine *machine, enum fault fault, const struct statement *statement) {
  set_fault(machine, fault, NULL);
  machine->faulty_statement = statement;
}

/* NULL unless the entries of `place` are obligations. */
static inline const struct obligation *obligation_of(const struct expression *place) {
  return place->kind == EXPRESSION_VARIABLE ? place->variable->obligation : NULL;
}

static NOINLINE bool create_or_unshare(struct machine *machine, const struct expression *place,
                                       union word *words) {
  if (words->collection)
    return vd__collection_unshare(machine->heap, &words->collection) || lack_memory(machine);
  words->collection =
      vd__collection_create(machine->heap, place->type, obligation_of(place) != NULL);
  return words->collection || lack_memory(machine);
}

/* Makes the collection in `words`, which `place` stands for, one that may be changed. */
static inline bool own(struct machine *machine, const struct expression *place, union word *words) {
  return LIKELY(words->collection && words->collection->references == 1) ||
         create_or_unshare(machine, place, words);
}

/* The member's position, or ABSENT after a fault. */
static ALWAYS_INLINE uint32_t add(struct machine *machine, const struct expression *place,
                                  union word *words, const union word *member) {
  if (!own(machine, place, words))
    return ABSENT;
  const int64_t size_before = words->collection->size;
  const uint32_t position = collection_add(machine->heap, &words->collection, member);
  if (UNLIKELY(position == ABSENT))
    lack_memory(machine);
  else if (words->collection->ring_offset && words->collection->size > size_before &&
           obligation_of(place))
    vd__open(machine, obligation_of(place), ring_at(words->collection, position),
             entry_at(words->collection, position));
  return position;
}

/* Of a bag's copies, the one that goes is the oldest. */
static ALWAYS_INLINE void remove_at(struct machine *machine, const struct expression *place,
                                    struct collection *collection, uint32_t position) {
  if (collection->ring_offset && obligation_of(place))
    close_oldest(running_instance(machine), obligation_of(place), ring_at(collection, position));
  collection_remove(machine->heap, collection, position);
}

/* Removes `member`, or the first entry for NULL. False if there is none. */
static ALWAYS_INLINE bool remove_one(struct machine *machine, const struct expression *place,
                                     union word *words, const union word *member) {
  const uint32_t position = member ? collection_find(words->collection, member) : 0;
  if (position >= entry_count(words->collection) || !own(machine, place, words))
    return false;
  remove_at(machine, place, words->collection, position);
  return true;
}

/* For the rarer callers. */

static NOINLINE uint32_t add_by_call(struct machine *machine, const struct expression *place,
                                     union word *words, const union word *member) {
  return add(machine, place, words, member);
}

static NOINLINE void remove_by_call(struct machine *machine, const struct expression *place,
                                    struct collection *collection, uint32_t position) {
  remove_at(machine, place, collection, position);
}

static NOINLINE void add_or_remove_all(struct machine *machine, const struct statement *statement,
                                       union word *words, struct collection *members) {
  struct member_walk walk = {.collection = members};
  for (const union word *member; !machine->fault && (member = next_member(&walk));)
    if (statement->kind == STATEMENT_ADD_ALL)
      add_by_call(machine, statement->place, words, member);
    else
      remove_one(machine, statement->place, words, member);
}

/* Takes the opening of the first entry of `held` that is `member` and still has one, looking from
 * `*next` on and then round. NULL if there is none. */
static struct opening *claim_opening(struct collection *held, const union word *member,
                                     uint32_t *next) {
  for (uint32_t tried = 0; tried < entry_count(held); tried++) {
    const uint32_t position = (*next + tried) % held->count;
    struct opening *opening = *ring_at(held, position);
    if (opening && vd__value_equal(held->type->element, entry_at(held, position), member)) {
      *ring_at(held, position) = NULL;
      *next = position + 1;
      return opening;
    }
  }
  return NULL;
}

/* As assign_obligations, for a list or a queue. */
static NOINLINE void assign_owed_sequence(struct machine *machine, const struct expression *place,
                                          union word *words, struct collection *wanted) {
  if (words->collection && !own(machine, place, words))
    return;
  const union word held = *words;
  uint32_t next = 0;
  words->collection = NULL;
  for (uint32_t i = 0; i < entry_count(wanted); i++) {
    if (!own(machine, place, words) ||
        vd__collection_add(machine->heap, &words->collection, entry_at(wanted, i)) == ABSENT) {
      lack_memory(machine);
      return;
    }
    struct opening **ring = ring_at(words->collection, i);
    if (!(*ring = claim_opening(held.collection, entry_at(wanted, i), &next)))
      vd__open(machine, obligation_of(place), ring, entry_at(words->collection, i));
  }
  for (uint32_t i = 0; i < entry_count(held.collection); i++)
    close_oldest(running_instance(machine), obligation_of(place), ring_at(held.collection, i));
  value_release(machine->heap, place->type, &held);
}

/* Assigns entry by entry, so that an obligation which stays keeps the event that opened it. */
static NOINLINE void assign_obligations(struct machine *machine, const struct expression *place,
                                        union word *words, struct collection *wanted) {
  const struct type *type = place->type;
  if (entry_count(words->collection) > 0 && !own(machine, place, words))
    return;
  for (uint32_t i = entry_count(words->collection); i-- > 0;) {
    struct collection *held = words->collection;
    const int64_t kept = vd__collection_copies(wanted, entry_at(held, i));
    for (int64_t copies = copies_at(held, i); copies > kept; copies--)
      remove_by_call(machine, place, held, i);
  }
  for (uint32_t i = 0; i < entry_count(wanted); i++) {
    const union word *member = entry_at(wanted, i);
    int64_t copies = type->kind == TYPE_BAG ? vd__collection_copies(words->collection, member) : 0;
    for (; copies < copies_at(wanted, i); copies++) {
      const uint32_t position = add_by_call(machine, place, words, member);
      if (position == ABSENT)
        return;
      if (type->key)
        assign_words(machine, type->element, value_at(words->collection, position),
                     value_at(wanted, i));
    }
  }
}

static ALWAYS_INLINE void update_number(struct machine *machine, const struct statement *statement,
                                        union word *number, union word operand) {
  const struct type *type = statement->place->type;
  union word result = *number;
  enum fault fault = calculate(type, statement->operation, &result, operand);
  if (UNLIKELY(type->kind == TYPE_RANGE) && !fault && !is_in_range(type, result.integer))
    fault = FAULT_RANGE;
  if (UNLIKELY(fault))
    fault_in(machine, fault, statement);
  else
    *number = result;
}

/* Does the statement's work on `words`, which its place stands for. */
static ALWAYS_INLINE void apply(struct machine *machine, enum statement_kind kind,
                                const struct statement *statement, union word *words,
                                const union word *value) {
  const struct expression *place = statement->place;
  switch (kind) {
  case STATEMENT_ASSIGN:
    if (LIKELY(!obligation_of(place)))
      assign_words(machine, place->type, words, value);
    else if (is_sequence(place->type))
      assign_owed_sequence(machine, place, words, value->collection);
    else
      assign_obligations(machine, place, words, value->collection);
    break;
  case STATEMENT_UPDATE:
    update_number(machine, statement, words, *value);
    break;
  case STATEMENT_ADD:
    add(machine, place, words, value);
    break;
  case STATEMENT_REMOVE:
    if (!remove_one(machine, place, words, statement->value ? value : NULL) && statement->is_take)
      fault_in(machine, FAULT_TAKE, statement);
    break;
  default:
    add_or_remove_all(machine, statement, words, value->collection);
  }
}

static void follow_path(const struct change *change, size_t depth, union word *words);

/* Gives a key that was missing the value that it read as. False if it could not be read. */
static bool fill_missing(const struct change *change, size_t depth, union word *value) {
  const struct statement *statement = change->statement;
  const struct expression *lookup = statement->path.items[depth];
  const struct expression *fallback = lookup->left->type->fallback;
  union word spare;
  if (statement->kind == STATEMENT_ASSIGN && lookup == statement->place)
    return true;
  if (fallback)
    assign_words(change->machine, lookup->type, value, vd__view(change->machine, fallback, &spare));
  else if (!is_collection(lookup->type))
    set_fault(change->machine, FAULT_KEY, lookup);
  return !change->machine->fault;
}

static bool is_empty_collection(const struct type *type, const union word *value) {
  return is_collection(type) && entry_count(value->collection) == 0;
}

/* A key whose collection is emptied goes with it, so memory follows what is in use. A missing key
 * is added on trial, and is no obligation until it stays. */
static void follow_key(const struct change *change, size_t depth, union word *map) {
  struct machine *machine = change->machine;
  const struct expression *lookup = change->statement->path.items[depth];
  const uint32_t count_before = entry_count(map->collection);
  if (!own(machine, lookup->left, map))
    return;
  const uint32_t position =
      vd__collection_add(machine->heap, &map->collection, change->keys[depth]);
  if (UNLIKELY(position == ABSENT)) {
    lack_memory(machine);
    return;
  }
  const bool was_missing = map->collection->count > count_before;
  union word *value = value_at(map->collection, position);
  const bool was_kept_empty = !was_missing && is_empty_collection(lookup->type, value);
  if (!was_missing || fill_missing(change, depth, value))
    follow_path(change, depth + 1, value);
  const bool is_emptied = is_empty_collection(lookup->type, value) && !was_kept_empty &&
                          change->statement->kind != STATEMENT_ASSIGN;
  if (machine->fault ? was_missing : is_emptied)
    remove_by_call(machine, lookup->left, map->collection, position);
  else if (was_missing && obligation_of(lookup->left))
    vd__open(machine, obligation_of(lookup->left), ring_at(map->collection, position),
             entry_at(map->collection, position));
}

static void follow_index(const struct change *change, size_t depth, union word *sequence) {
  const struct expression *step = change->statement->path.items[depth];
  const int64_t index = step->right ? change->keys[depth]->integer : 0;
  const uint32_t position = vd__select_position(change->machine, step, sequence->collection, index);
  if (position != ABSENT && own(change->machine, step->left, sequence))
    follow_path(change, depth + 1, entry_at(sequence->collection, position));
}

static void follow_item(const struct change *change, size_t depth, union word *array) {
  const size_t offset = item_offset(change->machine, change->statement->path.items[depth],
                                    change->keys[depth]->integer);
  if (!change->machine->fault)
    follow_path(change, depth + 1, array + offset);
}

/* `words` is what the first `depth` steps of the path lead to. */
static void follow_path(const struct change *change, size_t depth, union word *words) {
  const expression_array *path = &change->statement->path;
  if (depth == path->count)
    apply(change->machine, change->statement->kind, change->statement, words, change->value);
  else if (path->items[depth]->kind == EXPRESSION_LOOKUP)
    follow_key(change, depth, words);
  else if (path->items[depth]->kind == EXPRESSION_FIELD)
    follow_path(change, depth + 1, words + path->items[depth]->field->first_word);
  else if (path->items[depth]->kind == EXPRESSION_ITEM)
    follow_item(change, depth, words);
  else
    follow_index(change, depth, words);
}

static inline const struct statement *go_on(const struct machine *machine,
                                            const struct statement *statement) {
  return UNLIKELY(machine->fault) ? NULL : statement->then;
}

static inline union word *variable_of(const struct machine *machine,
                                      const struct statement *statement) {
  return words_at(machine, statement->variable->address);
}

/* Each step goes into a part of a type, so no path is longer than a type is deep. */
static const struct statement *run_change(struct machine *machine,
                                          const struct statement *statement) {
  const union word *keys[LIMIT_TYPE_DEPTH];
  union word spares[LIMIT_TYPE_DEPTH + 1];
  const union word *value =
      statement->value ? fetch(machine, statement->value, &spares[LIMIT_TYPE_DEPTH]) : &no_operand;
  for (size_t i = 0; i < statement->path.count && !machine->fault; i++) {
    const struct expression *key = statement->path.items[i]->right;
    keys[i] = key ? fetch(machine, key, &spares[i]) : &no_operand;
  }
  if (!machine->fault)
    follow_path(&(struct change){machine, statement, value, keys}, 0,
                variable_of(machine, statement));
  return go_on(machine, statement);
}

/* The same for a whole variable, and a `kind` that is a constant. */
static ALWAYS_INLINE const struct statement *change_variable(struct machine *machine,
                                                             enum statement_kind kind,
                                                             const struct statement *statement) {
  union word spare;
  const bool has_value = kind != STATEMENT_REMOVE || statement->value;
  const union word *value = has_value ? fetch(machine, statement->value, &spare) : &no_operand;
  if (UNLIKELY(machine->fault))
    return NULL;
  apply(machine, kind, statement, variable_of(machine, statement), value);
  return go_on(machine, statement);
}

static const struct statement *run_assign(struct machine *machine,
                                          const struct statement *statement) {
  return change_variable(machine, STATEMENT_ASSIGN, statement);
}

static const struct statement *run_update(struct machine *machine,
                                          const struct statement *statement) {
  return change_variable(machine, STATEMENT_UPDATE, statement);
}

static const struct statement *run_add(struct machine *machine, const struct statement *statement) {
  return change_variable(machine, STATEMENT_ADD, statement);
}

static const struct statement *run_remove(struct machine *machine,
                                          const struct statement *statement) {
  return change_variable(machine, STATEMENT_REMOVE, statement);
}

static const struct statement *run_assign_at_hand(struct machine *machine,
                                                  const struct statement *statement) {
  *variable_of(machine, statement) = *value_at_hand(machine, statement->value);
  return statement->then;
}

/* It leaves an overflow to the general case. */
static ALWAYS_INLINE const struct statement *count_at_hand(struct machine *machine,
                                                           enum operation operation,
                                                           const struct statement *statement) {
  union word *count = variable_of(machine, statement);
  int64_t result = count->integer;
  if (UNLIKELY(
          calculate_integer(operation, &result, value_at_hand(machine, statement->value)->integer)))
    return run_change(machine, statement);
  count->integer = result;
  return statement->then;
}

static const struct statement *run_increase(struct machine *machine,
                                            const struct statement *statement) {
  return count_at_hand(machine, OPERATOR_ADD, statement);
}

static const struct statement *run_decrease(struct machine *machine,
                                            const struct statement *statement) {
  return count_at_hand(machine, OPERATOR_SUBTRACT, statement);
}

/* `map[key] = value` is common enough to skip the general walk. */
static const struct statement *run_store(struct machine *machine,
                                         const struct statement *statement) {
  union word spares[2];
  const struct expression *lookup = statement->place;
  const union word *value = fetch(machine, statement->value, &spares[0]);
  const union word *key = fetch(machine, lookup->right, &spares[1]);
  union word *map = variable_of(machine, statement);
  const uint32_t position = machine->fault ? ABSENT : add(machine, lookup->left, map, key);
  if (position != ABSENT)
    assign_words(machine, lookup->type, value_at(map->collection, position), value);
  return go_on(machine, statement);
}

static NOINLINE const struct statement *fail_check(struct machine *machine,
                                                   const struct statement *statement) {
  if (!machine->fault)
    vd__report_check(machine, statement);
  return go_on(machine, statement);
}

static const struct statement *run_check(struct machine *machine,
                                         const struct statement *statement) {
  return LIKELY(evaluate(machine, statement->value).integer) ? go_on(machine, statement)
                                                             : fail_check(machine, statement);
}

static const struct statement *run_check_at_hand(struct machine *machine,
                                                 const struct statement *statement) {
  return LIKELY(holds_at_hand(machine, statement->value)) ? statement->then
                                                          : fail_check(machine, statement);
}

static inline const struct statement *branch(const struct statement *statement, bool is_true) {
  const struct statement *first = is_true ? statement->body : statement->alternative;
  return first ? first : statement->then;
}

static const struct statement *run_if(struct machine *machine, const struct statement *statement) {
  const bool is_true = evaluate(machine, statement->value).integer;
  return UNLIKELY(machine->fault) ? NULL : branch(statement, is_true);
}

static const struct statement *run_if_at_hand(struct machine *machine,
                                              const struct statement *statement) {
  return branch(statement, holds_at_hand(machine, statement->value));
}

static const struct statement *run_for(struct machine *machine, const struct statement *statement) {
  const struct expression *domain = statement->value;
  struct iteration iteration = vd__iteration_begin(machine, statement->variable, domain);
  while (!is_halted(machine) && vd__iteration_next(machine, &iteration))
    execute(machine, statement->body);

  /* While the collection is held, a change to the original must copy it. After a halt, a report or
   * the transition may still read the loop's variable. */
  if (is_halted(machine))
    return NULL;
  if (domain->kind == EXPRESSION_HOLD)
    empty_temporary(machine, domain);
  return statement->then;
}

static const struct statement *run_release(struct machine *machine,
                                           const struct statement *statement) {
  const struct variable *local = statement->variable;
  if (!statement->is_certain && !is_spent(local, statement->span))
    return statement->then;
  value_release(machine->heap, local->type, words_at(machine, local->address));
  words_at(machine, local->address)->collection = NULL;
  return statement->then;
}

static const struct statement *run_transition(struct machine *machine,
                                              const struct statement *statement) {
  machine->transition = statement;
  return NULL;
}

static executor *choose_for_variable(const struct statement *change) {
  const struct type *type = change->place->type;
  switch (change->kind) {
  case STATEMENT_ASSIGN:
    return is_at_hand(change->value) && type->is_plain && type->width == 1 ? run_assign_at_hand
                                                                           : run_assign;
  case STATEMENT_UPDATE:
    if (!is_at_hand(change->value) || type->kind != TYPE_INT)
      return run_update;
    return change->operation == OPERATOR_ADD        ? run_increase
           : change->operation == OPERATOR_SUBTRACT ? run_decrease
                                                    : run_update;
  case STATEMENT_ADD:
    return run_add;
  case STATEMENT_REMOVE:
    return run_remove;
  default:
    return run_change;
  }
}

executor *vd__choose_executor(const struct statement *statement) {
  if (statement->kind >= STATEMENT_BLOCK)
    return vd__choose_procedural_executor(statement);
  switch (statement->kind) {
  case STATEMENT_CHECK:
    return is_comparison_at_hand(statement->value) ? run_check_at_hand : run_check;
  case STATEMENT_IF:
    return is_comparison_at_hand(statement->value) ? run_if_at_hand : run_if;
  case STATEMENT_FOR:
    return run_for;
  case STATEMENT_RELEASE:
    return run_release;
  case STATEMENT_TRANSITION:
    return run_transition;
  default:
    if (statement->path.count == 0)
      return choose_for_variable(statement);
    const bool is_store = statement->kind == STATEMENT_ASSIGN && statement->path.count == 1 &&
                          statement->place->kind == EXPRESSION_LOOKUP;
    return is_store ? run_store : run_change;
  }
}
