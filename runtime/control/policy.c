/* Which offer a run takes next: those of its plan's prefix, and then what its policy says. */
#include "runtime/control/internal.h"

void vd__chooser_init(struct driver *driver) {
  const struct plan *plan = plan_of(driver);
  struct chooser *chooser = &driver->chooser;
  chooser->random_state = plan->policy_seed;
  chooser->sleeper_count = plan->sleeper_count;
  for (uint32_t i = 0; i < plan->demotion_count; i++)
    chooser->demotion_steps[i] =
        (step_number)(next_random(&chooser->random_state) % plan->expected_steps);
}

static struct offer *find(const struct list *offers, choice_id wanted) {
  LIST_FOR_EACH (struct offer, offer, offers, link)
    if (offer->option.choice == wanted || wanted == ANY_CHOICE)
      return offer;
  return NULL;
}

/* NULL once it is used up. */
static struct offer *follow_prefix(struct driver *driver) {
  while (driver->chooser.prefix_taken < plan_of(driver)->prefix_length) {
    const choice_id wanted = driver->board->prefix[driver->chooser.prefix_taken++];
    struct offer *offer = find(&driver->offers, wanted);
    if (offer || (offer = find(&driver->faults, wanted)))
      return offer;
    if (!plan_of(driver)->is_prefix_loose)
      give_up(driver, DOUBT_NONDETERMINISM, "the same schedule does not go the same way twice");
  }
  return NULL;
}

void vd__sleepers_review(struct driver *driver) {
  struct board *board = driver->board;
  uint32_t *count = &driver->chooser.sleeper_count;
  if (*count == 0 || step_count(driver) < board->plan.prefix_length)
    return;
  const struct footprint taken = board_footprint(board, step_count(driver));
  for (uint32_t i = *count; i-- > 0;) {
    const struct sleeper *sleeper = &board->sleepers[i];
    const struct footprint footprint = {&board->sleepers_accesses[sleeper->first_access],
                                        sleeper->access_count};
    if (footprints_conflict(footprint, taken))
      board->sleepers[i] = board->sleepers[--*count];
  }
}

static bool is_asleep(const struct driver *driver, const struct offer *offer) {
  for (uint32_t i = 0; i < driver->chooser.sleeper_count; i++)
    if (driver->board->sleepers[i].choice == offer->option.choice)
      return true;
  return false;
}

static struct offer *find_awake(const struct driver *driver, const struct list *offers) {
  LIST_FOR_EACH (struct offer, offer, offers, link)
    if (!is_asleep(driver, offer))
      return offer;
  return NULL;
}

/* If all are asleep, the rest of the run is nothing new. It goes on so that the program can tidy
 * up. */
static struct offer *pick_oldest(struct driver *driver) {
  struct offer *offer = find_awake(driver, &driver->offers);
  if (offer || (offer = find_awake(driver, &driver->faults)))
    return offer;
  vd__parcels_forgo_waiting(driver);
  driver->board->outcome.blocked_at = step_count(driver) + 1;
  driver->chooser.sleeper_count = 0;
  return CONTAINER_OF(driver->offers.first, struct offer, link);
}

static uint64_t priority_of(const struct driver *driver, const struct offer *offer) {
  for (uint32_t i = 0; i < MOST_DEMOTIONS; i++)
    if (driver->chooser.demoted[i] == offer->chain)
      return i;
  return mix(plan_of(driver)->policy_seed, offer->chain) | (MOST_DEMOTIONS + 1);
}

static size_t move(struct rank *heap, size_t from, size_t to) {
  heap[to] = heap[from];
  heap[to].offer->place = to;
  return from;
}

/* Puts it in the heap, in place of whatever is at `place`. */
static void settle(struct chooser *chooser, struct rank rank, size_t place) {
  struct rank *heap = chooser->ranking.items;
  while (place > 0 && heap[(place - 1) / 2].priority < rank.priority)
    place = move(heap, (place - 1) / 2, place);
  for (size_t child; (child = 2 * place + 1) < chooser->ranking.count;) {
    child += child + 1 < chooser->ranking.count && heap[child + 1].priority > heap[child].priority;
    if (heap[child].priority <= rank.priority)
      break;
    place = move(heap, child, place);
  }
  heap[place] = rank;
  rank.offer->place = place;
}

void vd__chooser_add(struct driver *driver, struct offer *offer) {
  struct chooser *chooser = &driver->chooser;
  if (plan_of(driver)->policy == POLICY_OLDEST)
    return;
  need_memory(driver, ARRAY_RESERVE(&chooser->ranking, 1));
  settle(chooser, (struct rank){priority_of(driver, offer), offer}, chooser->ranking.count++);
}

void vd__chooser_remove(struct driver *driver, const struct offer *offer) {
  struct chooser *chooser = &driver->chooser;
  if (plan_of(driver)->policy != POLICY_OLDEST && offer->place < --chooser->ranking.count)
    settle(chooser, chooser->ranking.items[chooser->ranking.count], offer->place);
}

/* After "A Randomized Scheduler with Probabilistic Guarantees of Finding Bugs". */
static struct offer *pick_highest(struct driver *driver) {
  struct chooser *chooser = &driver->chooser;
  const struct rank *top = chooser->ranking.items;
  for (uint64_t priority; (priority = priority_of(driver, top->offer)) != top->priority;)
    settle(chooser, (struct rank){priority, top->offer}, 0);
  for (uint32_t i = 0; i < plan_of(driver)->demotion_count; i++)
    if (chooser->demotion_steps[i] == step_count(driver))
      chooser->demoted[i] = top->offer->chain;
  return top->offer;
}

static struct offer *pick_any(struct chooser *chooser) {
  return chooser->ranking.items[next_random(&chooser->random_state) % chooser->ranking.count].offer;
}

static struct offer *pick_fault(struct driver *driver) {
  struct link *link = driver->faults.first;
  for (uint64_t left = next_random(&driver->chooser.random_state) % driver->fault_count; left > 0;
       left--)
    link = link->next;
  return CONTAINER_OF(link, struct offer, link);
}

/* Priorities are unfair, and a program that polls may never end under them. */
static bool has_run_long(const struct driver *driver) {
  return step_count(driver) / 4 > plan_of(driver)->expected_steps + 64;
}

struct offer *vd__choose(struct driver *driver) {
  const struct plan *plan = plan_of(driver);
  struct chooser *chooser = &driver->chooser;
  struct offer *planned = follow_prefix(driver);
  if (planned || plan->policy == POLICY_OLDEST)
    return planned ? planned : pick_oldest(driver);
  if (driver->fault_count > 0 &&
      next_random(&chooser->random_state) % plan->expected_steps < plan->rules.most_faults)
    return pick_fault(driver);
  return plan->policy == POLICY_PRIORITIES && !has_run_long(driver) ? pick_highest(driver)
                                                                    : pick_any(chooser);
}
