/* `vedette fetch`: saves the runs of a stream as trace files. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/cli/stream_input.h"
#include "tools/descriptor.h"
#include "tools/interruption.h"
#include "tools/replace.h"
#include "vedette/shipping.h"

static struct stream_options given;

/* Returns 0 or an errno. */
static int copy(int source, const char *path) {
  const int target = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (target < 0)
    return errno;
  int error = copy_all(source, read, target) ? 0 : errno;
  if (close(target) != 0 && !error)
    error = errno;
  return error;
}

/* A file that is there may be the run's own spool, with more in it. */
static bool save(const struct supplied_trace *trace, const char *directory) {
  struct text path = {0};
  struct text error = {0};
  vd__text_printf(&path, "%s/" VD_SPOOL_PREFIX "%s" VD_SPOOL_SUFFIX, directory,
                  basename(trace->name));
  const int failure = path.failed ? ENOMEM : copy(trace->descriptor, draft_begin(path.bytes, 0));
  const bool is_saved = failure ? fail_to_write(&error, vd__text_string(&path), strerror(failure))
                                : draft_commit_as_new(path.bytes, 0, &error);
  draft_discard(0);
  if (is_saved)
    puts(path.bytes);
  else
    complain_with(&error);
  vd__text_free(&path);
  close(trace->descriptor);
  return is_saved;
}

static vd_exit_status save_all(struct supply *supply, const char *directory) {
  struct text error = {0};
  if (!make_directories(directory, S_IRWXU, &error))
    return complain_with(&error);
  enum supply_status status;
  bool has_saved_all = true;
  for (struct supplied_trace trace;
       (status = supply->next(supply, &trace, &error)) == SUPPLY_TRACE;)
    has_saved_all &= save(&trace, directory);
  if (status == SUPPLY_FAILED)
    return complain_with(&error);
  const char *doubt = was_interrupted() ? "inconclusive: " INTERRUPTED
                                          ", so runs may be missing or cut"
                                        : supply->doubt(supply);
  if (doubt)
    complain("%s", doubt);
  return !has_saved_all ? VD_EXIT_BAD_INPUT : doubt ? VD_EXIT_INCONCLUSIVE : VD_EXIT_PASS;
}

static vd_exit_status run(const char *const *operands) {
  struct supply *supply =
      operand_is_stream(&fetch_command, operands[0])
          ? stream_input_open(&fetch_command, given,
                              (struct stream_reading){.url = operands[0], .keeps_parts = true})
          : NULL;
  if (!supply)
    return VD_EXIT_BAD_INPUT;
  const vd_exit_status status = save_all(supply, operands[1]);
  stream_supply_close(supply);
  return status;
}

const struct command fetch_command = {
    .name = "fetch",
    .synopsis = "[OPTION...] URL DIR",
    .summary = "save each run of a stream as a trace, and print its path",
    .example = "vedette fetch nats://hub/bank runs",
    .options =
        (struct poptOption[]){
            OPTION_VALUE("since", &given.since, "TIME",
                         "read only what was stored in this last while, such as 10m"),
            POPT_TABLEEND,
        },
    .least_operands = 2,
    .most_operands = 2,
    .run = run,
};
