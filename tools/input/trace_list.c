/* The files that a command line names, as a supply of nodes' traces. */
#include "tools/input/trace_list.h"

#include "tools/input/follow.h"
#include "tools/input/path.h"
#include "tools/interruption.h"

static enum supply_status open_next(struct supply *supply, struct supplied_trace *trace,
                                    struct text *error) {
  (void)error;
  struct trace_list *list = CONTAINER_OF(supply, struct trace_list, supply);
  const char *path = *list->paths;
  if (!path)
    return SUPPLY_OVER;
  list->paths++;
  *trace = (struct supplied_trace){(supply->is_ready ? follow_open : input_open)(path),
                                   input_name(path)};
  if (trace->descriptor >= 0)
    return SUPPLY_TRACE;
  return was_interrupted() ? SUPPLY_OVER : SUPPLY_FAILED;
}

static const char *doubt(struct supply *supply) {
  (void)supply;
  return was_interrupted() ? "the check was interrupted" : NULL;
}

struct trace_list trace_list_of(const char *const *paths, bool follows) {
  return (struct trace_list){.supply = {.next = open_next,
                                        .read = follows ? follow_read : read_until_interrupted,
                                        .is_ready = follows ? follow_is_ready : NULL,
                                        .doubt = doubt},
                             .paths = paths};
}
