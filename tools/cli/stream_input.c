/* Opens the stream that a command line names. */
#include "tools/cli/stream_input.h"

#include "base/url.h"
#include "tools/cli/option_values.h"
#include "tools/interruption.h"

bool operand_is_stream(const struct command *command, const char *operand) {
  if (!is_stream_url(operand))
    complain_of_usage(command, "the URL must be nats://HOST/STREAM or tls://HOST/STREAM");
  return is_stream_url(operand);
}

static void tell(const char *line) {
  complain("%s", line);
}

struct supply *stream_input_open(const struct command *command, struct stream_options options,
                                 struct stream_reading reading) {
  reading.since = VD_FOREVER;
  reading.patience = USUAL_PATIENCE;
  reading.tell = tell;
  if (!option_duration(command, "--since", options.since, 0, &reading.since) ||
      !option_duration(command, "--patience", options.patience, 1, &reading.patience))
    return NULL;
  catch_interruptions();
  struct text error = {0};
  struct supply *supply = stream_supply_open(&reading, &error);
  if (!supply)
    tell(vd__text_string(&error));
  vd__text_free(&error);
  return supply;
}
