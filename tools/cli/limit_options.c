/* Reads the options that bound a search. */
#include "tools/cli/limit_options.h"

#include "base/clock.h"
#include "base/cpus.h"
#include "base/memory.h"
#include "tools/cli/option_values.h"
#include "tools/interruption.h"
#include "tools/lts/allowance.h"
#include "tools/lts/crew.h"

static struct {
  char *threads;
  char *time;
  char *memory;
} given;

struct poptOption allowance_options[] = {
    OPTION_VALUE("time", &given.time, "TIME", "give up after this long"),
    OPTION_VALUE("max-memory", &given.memory, "SIZE",
                 "give up at this much; by default, three quarters of the machine's"),
    POPT_TABLEEND,
};

struct poptOption limit_options[] = {
    {"jobs", 'j', POPT_ARG_STRING, &given.threads, 0,
     "how many threads; by default, one for each core", "N"},
    OPTION_ALIAS("threads", &given.threads),
    OPTION_TABLE(allowance_options),
    POPT_TABLEEND,
};

bool limits_choose(const struct command *command, size_t *threads, struct allowance *allowance) {
  uint64_t count = MIN(vd__usable_cpus(), LARGEST_CREW);
  uint64_t memory = usable_memory() / 4 * 3;
  vd_duration time = VD_FOREVER;
  const bool is_valid = option_memory(command, "--max-memory", given.memory, &memory) &&
                        option_count(command, "--jobs", given.threads, 1, LARGEST_CREW, &count) &&
                        option_duration(command, "--time", given.time, 1, &time);
  *threads = count;
  *allowance = (struct allowance){instant_after(real_time(), time), .memory = memory};
  catch_interruptions();
  return is_valid;
}

vd_exit_status report_cut(enum cut cut, bool is_json) {
  const char *reason = cut_reason(cut);
  if (is_json) /* scripts may know the list by either name */
    return conclude_in_json(json_pack("{s:s, s:[s], s:[s]}", "verdict", "inconclusive",
                                      "inconclusive", reason, "reasons", reason),
                            VD_EXIT_INCONCLUSIVE);
  (void)complain("inconclusive: %s", reason);
  return VD_EXIT_INCONCLUSIVE;
}
