/* Reads the options about a model, and loads it. */
#include "tools/cli/model_options.h"

#include "base/clock.h"
#include "base/cpus.h"
#include "base/memory.h"
#include "tools/cli/option_values.h"
#include "tools/lts/crew.h"

static struct {
  const char **definitions;
  const char **allowed;
  int keeps_slot;
  char *threads;
  char *time;
  char *memory;
} given;

struct poptOption model_options[] = {
    {"define", 'D', POPT_ARG_ARGV, &given.definitions, 0, "set an `env` constant; may be repeated",
     "NAME=VALUE"},
    {"allow", '\0', POPT_ARG_ARGV, &given.allowed, 0,
     "let these pass: deadlock; overflow, so that any queue holds 1000", "KIND,..."},
    {"keep-slot", '\0', POPT_ARG_NONE, &given.keeps_slot, 0,
     "a message takes room in its queue while it is served, as in RMC", NULL},
    {"threads", 'j', POPT_ARG_STRING, &given.threads, 0, "by default, one for each core", "N"},
    {"time", '\0', POPT_ARG_STRING, &given.time, 0, "give up after this long", "TIME"},
    {"max-memory", '\0', POPT_ARG_STRING, &given.memory, 0,
     "give up at this much; by default, three quarters of the machine's", "SIZE"},
    POPT_TABLEEND,
};

static bool choose_limits(struct verification_options *options, const struct command *command) {
  uint64_t threads = MIN(vd__usable_cpus(), LARGEST_CREW);
  uint64_t memory = usable_memory() / 4 * 3;
  vd_duration time = VD_FOREVER;
  const bool is_valid =
      option_memory(command, "--max-memory", given.memory, &memory) &&
      option_count(command, "--threads", given.threads, 1, LARGEST_CREW, &threads) &&
      option_duration(command, "--time", given.time, 1, &time);
  *options =
      (struct verification_options){threads, {instant_after(real_time(), time), .memory = memory}};
  return is_valid;
}

bool subject_open(struct subject *subject, const struct command *command,
                  const char *const *operands) {
  static const char *const kinds[] = {[CHECK_DEADLOCK] = "deadlock", [CHECK_OVERFLOW] = "overflow"};
  unsigned allowed = 0;
  *subject = (struct subject){0};
  if (!choose_limits(&subject->options, command) ||
      !option_words(command, "--allow", given.allowed, kinds, COUNT_OF(kinds), &allowed))
    return false;
  struct text error = {0};
  subject->model =
      model_load((struct model_request){operands[0], operands[1], given.definitions}, &error);
  if (!subject->model)
    return !complain_with(&error);
  const struct system_options options = {.keeps_slot = given.keeps_slot,
                                         .allows_deadlock = allowed & 1U << CHECK_DEADLOCK,
                                         .allows_overflow = allowed & 1U << CHECK_OVERFLOW,
                                         .allowance = subject->options.allowance};
  return system_open(&subject->system, subject->model, options) || !complain("out of memory");
}

void subject_close(struct subject *subject) {
  system_close(&subject->system);
  model_free(subject->model);
}
