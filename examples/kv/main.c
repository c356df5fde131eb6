/* Runs the key-value server until a signal asks it to end, and then drains it. */
#include <stdio.h>

#include "options.h"

static bool succeeded(int status, const char *action) {
  if (status < 0)
    fprintf(stderr, "kv: cannot %s: %s\n", action, vd_strerror(status));
  return status >= 0;
}

static bool start(vd_ctx *cx, const struct options *options, Server_ref *server) {
  Server_listen_result listening;
  if (!succeeded(Server_spawn(cx, "kv", options->shard_count, options->allows_crash, server),
                 "create the server") ||
      !succeeded(Server_wait_listen(cx, *server, options->address, VD_FOREVER, &listening),
                 "start the server") ||
      !succeeded((int)listening.error, "listen"))
    return false;
  printf("listening on %s\n", listening.bound);
  fflush(stdout);
  return true;
}

int main(int argc, char **argv) {
  const struct options options = parse_options(argc, argv);
  planted_fault = options.fault;

  vd_ctx *cx;
  if (!succeeded(vd_start(NULL, &cx), "start the runtime"))
    return VD_EXIT_BAD_INPUT;
  Server_ref server;
  const bool has_served = start(cx, &options, &server) &&
                          succeeded(Server_wait_serve(cx, server, VD_FOREVER, NULL), "go on");

  /* This is the drain: sockets stop reading, and what was read is answered and flushed. */
  const int verdict = vd_finish_within(cx, options.drain_limit);
  return succeeded(verdict, "finish") && has_served ? verdict : VD_EXIT_BAD_INPUT;
}
