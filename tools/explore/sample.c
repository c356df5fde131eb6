/* Tries schedules at random. Each follows from the seed and its index alone, and they are taken in
 * order, so what is found does not depend on how many run at once. */
#include "base/random.h"
#include "tools/explore/search.h"

struct plan plan_sample(const struct search *search, uint64_t index) {
  const uint64_t seed = mix(search->settings->seed, index);
  const struct rules *rules = &search->settings->rules;
  return (struct plan){
      .rules = *rules,
      .mutation.change = search->takes_surveys ? CHANGE_SURVEY : CHANGE_NOTHING,
      .program_seed = rules->is_exhaustive ? search->settings->seed : mix(seed, 0),
      .policy = index == 0       ? POLICY_OLDEST
                : index % 3 == 0 ? POLICY_RANDOM
                                 : POLICY_PRIORITIES,
      .policy_seed = seed,
      .expected_steps = search->expected_steps,
      .demotion_count = (uint32_t)(index / 3 % (MOST_DEMOTIONS + 1)),
  };
}

/* The first runs alone, since the others need its length. */
void search_sample(struct search *search, uint64_t count) {
  search_heed_time(search);
  for (uint64_t index = 0; index < count && search_goes_on(search); index++) {
    struct run *run = pool_prepare(search->pool, &search->error);
    if (!run)
      return;
    run->board->plan = plan_sample(search, index);
    pool_start(search->pool, run);
    if (index == 0 || pool_is_full(search->pool))
      (void)search_await(search);
  }
  search_conclude(search);
}
