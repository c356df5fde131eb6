/* Stops a replay in a debugger, and tells gdb how to go on into the handler. */
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime/replay/internal.h"

void vd__replay_trap(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGTRAP);
  pthread_sigmask(SIG_UNBLOCK, &set, NULL);
  (void)raise(SIGTRAP);
}

/* At a function's very address, its arguments read as rubbish. A breakpoint by name is past that,
 * but only a gdb with Python, which is what defines $_streq, can make one from an address. */
static void break_in(int commands, uintptr_t code) {
  dprintf(commands,
          "set $code = %#" PRIxPTR "\n"
          "if $_isvoid($_streq)\n"
          "tbreak *$code\n"
          "else\n"
          "python name, found, _ = gdb.execute('info symbol $code', to_string=True)"
          ".partition(' in section ')\n"
          "python gdb.execute(\"tbreak '%%s'\" %% name if found and ' + ' not in name"
          " else 'tbreak *$code')\n"
          "end\n"
          "continue\n",
          code);
}

void vd__replay_pause(struct replay *replay, const struct line *line, const char *symbol,
                      vd_any_function *code) {
  struct text text = {0};
  vd__print_event(&text, &line->event, &replay->cast.namer);
  (void)fflush(stdout);
  fprintf(stderr, "vedette: stopped for event %" PRIu64 ", %s %s\n", replay->script.goal,
          line->player ? "before the turn that begins with" : "which is in no replayed turn:",
          vd__text_string(&text));
  vd__text_free(&text);
  const int commands = vd__replay_open_in_folder(replay, BREAKPOINT_FILE, O_WRONLY | O_TRUNC);
  if (commands >= 0 && symbol)
    dprintf(commands, "tbreak %s\ncontinue\n", symbol);
  else if (commands >= 0 && code)
    break_in(commands, (uintptr_t)code);
  if (commands >= 0)
    (void)close(commands);
  vd__replay_trap();
}
