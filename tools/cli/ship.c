/* `vedette ship`: sends a stream the spools that programs left behind. */
#include "tools/cli/stream_input.h"
#include "tools/interruption.h"

static vd_exit_status run(const char *const *operands) {
  if (!operand_is_stream(&ship_command, operands[0]))
    return VD_EXIT_BAD_INPUT;
  vd_exit_status status = VD_EXIT_PASS;
  catch_interruptions();
  for (const char *const *path = operands + 1; *path; path++) {
    struct text error = {0};
    const bool is_shipped = !was_interrupted() && stream_ship(operands[0], *path, &error);
    if (!is_shipped && was_interrupted()) {
      complain("inconclusive: " INTERRUPTED ", so %s is still to be shipped", *path);
      status = status == VD_EXIT_PASS ? VD_EXIT_INCONCLUSIVE : status;
    } else if (!is_shipped) {
      status = complain("%s", vd__text_string(&error));
    }
    vd__text_free(&error);
  }
  return status;
}

const struct command ship_command = {
    .name = "ship",
    .synopsis = "URL SPOOL...",
    .summary = "send a stream what a program could not, from the spool that it left",
    .example = "vedette ship nats://hub/bank /var/tmp/vedette-*.vdt",
    .options = (struct poptOption[]){POPT_TABLEEND},
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
