/* The actions that the process had for the signals that are being caught. */
#include "runtime/io/actions.h"

#include <stdbool.h>

static struct sigaction current_action(int number) {
  struct sigaction current = {0};
  (void)sigaction(number, NULL, &current);
  return current;
}

static bool is_installed(const struct action *action, const struct sigaction *other) {
  return other->sa_handler == action->installed.sa_handler;
}

int vd__action_replace(struct action *action, uv_signal_t *handle, uv_signal_cb callback,
                       int number) {
  const struct sigaction previous = current_action(number);
  const int status = uv_signal_start(handle, callback, number);
  if (status == 0 && action->catchers++ == 0) {
    action->previous = previous;
    action->installed = current_action(number);
  }
  return status;
}

void vd__action_restore(struct action *action, uv_signal_t *handle) {
  const int number = handle->signum;
  /* An action that the host has set since is the one that it wants. */
  const struct sigaction latest = current_action(number);
  if (!is_installed(action, &latest))
    action->previous = latest;
  (void)uv_signal_stop(handle);
  /* A host that catches the signal through libuv too keeps libuv's handler. */
  if (--action->catchers == 0 && current_action(number).sa_handler == SIG_DFL &&
      !is_installed(action, &action->previous))
    (void)sigaction(number, &action->previous, NULL);
}
