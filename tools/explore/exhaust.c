/* Tries every schedule that differs in the order of some steps that conflict.
 *
 * This is the algorithm with source sets and sleep sets from "Optimal Dynamic Partial Order
 * Reduction". Each race in a run adds a branch to the tree of schedules, unless a branch there can
 * already lead to its reversal. A branch sleeps in the runs of later ones until a step conflicts
 * with it. The tree keeps only the nodes that lead to branches yet to be run, and several of those
 * run at once. */
#include <stdlib.h>
#include <string.h>

#include "tools/explore/races.h"
#include "tools/explore/search.h"

/* To see whether the steps that count as independent are: see search.c. */
enum { TRIAL_SCHEDULES = 8 };

struct branch {
  choice_id choice;
  struct node *node;
  struct branch *next;     /* of that node */
  struct access *accesses; /* of its first step, or NULL until that has been taken */
  size_t access_count;
};

typedef ARRAY(const struct branch *) sleep_set;

/* The state before a step. */
struct node {
  const struct branch *origin; /* NULL for the root */
  step_number step;
  size_t holds; /* by its children, and by branches that are yet to end their runs */
  bool is_running;
  struct branch *branches;
  sleep_set sleepers;
};

struct tree {
  struct race_visitor visitor;
  struct search *search;
  ARRAY(struct branch *) waiting; /* the last goes first */
  ARRAY(struct branch *) running; /* the oldest first */
  ARRAY(struct node *) path;      /* of the run in hand, by step */
  sleep_set sleepers;
  const struct board *board;
};

static struct footprint footprint_of(const struct branch *branch) {
  return (struct footprint){branch->accesses, branch->access_count};
}

static void clear(struct node *node) {
  for (struct branch *branch = node->branches, *next; branch; branch = next) {
    next = branch->next;
    free(branch->accesses);
    free(branch);
  }
  free(node->sleepers.items);
}

/* The root is not from malloc. */
static void release(struct node *node) {
  while (node->origin && --node->holds == 0) {
    struct node *parent = node->origin->node;
    clear(node);
    free(node);
    node = parent;
  }
}

static struct branch *add_branch(struct tree *tree, struct node *node, choice_id choice) {
  struct branch *branch = malloc(sizeof *branch);
  (void)search_need(tree->search, branch);
  if (!branch)
    return NULL;
  *branch = (struct branch){.choice = choice, .node = node, .next = node->branches};
  return node->branches = branch;
}

static void add_waiting_branch(struct tree *tree, struct node *node, choice_id choice) {
  struct branch *branch = add_branch(tree, node, choice);
  if (branch && search_need(tree->search, ARRAY_PUSH(&tree->waiting, branch)))
    node->holds++;
}

static bool has_branch(const struct node *node, choice_id choice) {
  const struct branch *branch = node->branches;
  while (branch && branch->choice != choice)
    branch = branch->next;
  return branch != NULL;
}

static const struct branch *find_sleeper(const struct node *node, choice_id choice) {
  for (size_t i = 0; i < node->sleepers.count; i++)
    if (node->sleepers.items[i]->choice == choice)
      return node->sleepers.items[i];
  return NULL;
}

static bool is_asleep(const struct race_visitor *visitor, step_number step, choice_id choice) {
  const struct tree *tree = (const struct tree *)visitor; /* which it begins */
  return find_sleeper(tree->path.items[step], choice) != NULL;
}

/* What a step uses depends on when it is taken, so a sleeper may need a bystander after all. */
static bool stays_asleep(const struct tree *tree, const struct branch *sleeper,
                         const struct race *race) {
  for (size_t i = 0; i < race->bystander_count; i++)
    if (footprints_conflict(footprint_of(sleeper),
                            board_footprint(tree->board, race->bystanders[i])))
      return false;
  return true;
}

static void reverse(struct race_visitor *visitor, const struct race *race) {
  struct tree *tree = CONTAINER_OF(visitor, struct tree, visitor);
  struct node *node = tree->path.items[race->earlier];
  const struct branch *sleeper = race->can_lead ? find_sleeper(node, race->later) : NULL;
  if (sleeper ? stays_asleep(tree, sleeper, race) : race->can_lead && has_branch(node, race->later))
    return;
  choice_id lead = race->can_lead && !sleeper ? race->later : 0;
  for (size_t i = 0; i < race->leader_count; i++) {
    const choice_id leader = tree->board->steps[race->leaders[i]].option.choice;
    if (has_branch(node, leader) || find_sleeper(node, leader))
      return;
    lead = lead ? lead : leader;
  }
  if (lead)
    add_waiting_branch(tree, node, lead);
}

/* Those for a new branch of the node. They stand still while one of its branches is running. */
static bool gather_sleepers(struct tree *tree, const struct node *node) {
  sleep_set *sleepers = &tree->sleepers;
  bool has_memory = true;
  sleepers->count = 0;
  if (tree->search->settings->is_unreduced)
    return true;
  for (size_t i = 0; i < node->sleepers.count; i++)
    has_memory &= ARRAY_PUSH(sleepers, node->sleepers.items[i]);
  for (const struct branch *branch = node->branches; branch; branch = branch->next)
    has_memory &= !branch->accesses || ARRAY_PUSH(sleepers, branch);
  return search_need(tree->search, has_memory);
}

static bool learn_footprint(struct tree *tree, struct branch *branch) {
  const struct footprint footprint = board_footprint(tree->board, branch->node->step);
  const size_t size = footprint.count * sizeof *footprint.accesses;
  branch->accesses = malloc(size);
  if (!search_need(tree->search, branch->accesses))
    return false;
  memcpy(branch->accesses, footprint.accesses, size);
  branch->access_count = footprint.count;
  return true;
}

/* The node that a branch leads to, which takes over the caller's hold on the branch's own. */
static struct node *add_node(struct tree *tree, struct branch *origin) {
  struct node *node = calloc(1, sizeof *node);
  if (!search_need(tree->search, node) || !gather_sleepers(tree, origin->node) ||
      !learn_footprint(tree, origin)) {
    free(node);
    return NULL;
  }
  *node = (struct node){.origin = origin, .step = origin->node->step + 1, .holds = 1};
  for (size_t i = 0; i < tree->sleepers.count; i++) {
    const struct branch *sleeper = tree->sleepers.items[i];
    if (!footprints_conflict(footprint_of(sleeper), footprint_of(origin)))
      (void)search_need(tree->search, ARRAY_PUSH(&node->sleepers, sleeper));
  }
  return node;
}

/* Adds a run's steps to the tree, and the branches that its races call for. */
static void grow(struct tree *tree, struct branch *branch) {
  const struct outcome *outcome = &tree->board->outcome;
  const step_number first = branch->node->step;
  const step_number last = outcome->blocked_at ? outcome->blocked_at - 1 : outcome->step_count;
  struct node *end = branch->node;
  branch->choice = tree->board->steps[first].option.choice;
  for (struct node *next; branch && end->step <= last && (next = add_node(tree, branch));) {
    end = next;
    if (end->step <= last)
      branch = add_branch(tree, end, tree->board->steps[end->step].option.choice);
  }
  tree->path.count = 0;
  if (end->step > last && search_need(tree->search, ARRAY_RESERVE(&tree->path, last + 2))) {
    for (struct node *node = end; node; node = node->origin ? node->origin->node : NULL)
      tree->path.items[node->step] = node;
    if (!races_find(tree->board, first, last, &tree->visitor))
      search_doubt(tree->search, DOUBT_LIMIT, "a run is too large to find its races");
  }
  release(end);
}

static void finish_run(struct tree *tree) {
  struct branch *branch = tree->running.items[0];
  memmove(tree->running.items, tree->running.items + 1,
          --tree->running.count * sizeof(struct branch *));
  branch->node->is_running = false;
  const struct run *run = search_await(tree->search);
  tree->board = run ? run->board : NULL;
  if (run && run->board->outcome.stage == RUN_FINISHED && !tree->search->discovery)
    grow(tree, branch);
  else
    release(branch->node);
}

/* Those that do not fit stay awake, which only costs time. */
static void write_sleepers(const sleep_set *sleepers, struct board *board) {
  uint32_t used = 0;
  for (size_t i = 0; i < MIN(sleepers->count, SLEEPER_LIMIT); i++) {
    const struct branch *sleeper = sleepers->items[i];
    const uint32_t count = (uint32_t)sleeper->access_count;
    if (count > ACCESS_LIMIT - used)
      return;
    board->sleepers[board->plan.sleeper_count++] = (struct sleeper){sleeper->choice, used, count};
    memcpy(&board->sleepers_accesses[used], sleeper->accesses, count * sizeof(struct access));
    used += count;
  }
}

static void start_run(struct tree *tree, size_t place) {
  struct search *search = tree->search;
  struct branch *branch = tree->waiting.items[place];
  struct run *run = pool_prepare(search->pool, &search->error);
  if (!run || !gather_sleepers(tree, branch->node) ||
      !search_need(search, ARRAY_PUSH(&tree->running, branch)))
    return;
  memmove(&tree->waiting.items[place], &tree->waiting.items[place + 1],
          (--tree->waiting.count - place) * sizeof(struct branch *));
  branch->node->is_running = true;
  struct board *board = run->board;
  board->plan = plan_sample(search, 0);
  board->plan.detail = search->settings->is_unreduced ? DETAIL_ALTERNATIVES : DETAIL_RACES;
  board->plan.prefix_length = branch->node->step;
  for (const struct branch *each = branch; each; each = each->node->origin)
    board->prefix[each->node->step - 1] = each->choice;
  write_sleepers(&tree->sleepers, board);
  pool_start(search->pool, run);
}

/* One whose elder is running would not know to let that sleep. False if there is none. */
static bool find_ready(const struct tree *tree, size_t *place) {
  for (*place = tree->waiting.count; (*place)-- > 0;)
    if (!tree->waiting.items[*place]->node->is_running)
      return true;
  return false;
}

static void explore(struct tree *tree) {
  struct search *search = tree->search;
  for (size_t place; search->error.length == 0;) {
    if (!pool_is_full(search->pool) && find_ready(tree, &place) && search_goes_on(search))
      start_run(tree, place);
    else if (tree->running.count > 0)
      finish_run(tree);
    else
      return;
  }
}

void search_exhaust(struct search *search) {
  search_sample(search, TRIAL_SCHEDULES);
  struct tree tree = {{reverse, is_asleep}, .search = search};
  struct node root = {.step = 1};
  add_waiting_branch(&tree, &root, ANY_CHOICE);
  search_heed_time(search);
  explore(&tree);
  for (size_t i = 0; i < tree.waiting.count; i++)
    release(tree.waiting.items[i]->node);
  for (size_t i = 0; i < tree.running.count; i++)
    release(tree.running.items[i]->node);
  clear(&root);
  free(tree.waiting.items);
  free(tree.running.items);
  free(tree.path.items);
  free(tree.sleepers.items);
  search_conclude(search);
}
