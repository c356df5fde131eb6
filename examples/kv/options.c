/* The key-value server's command line. */
#include "options.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "number.h"
#include "server.h"

static _Noreturn void exit_with_usage(int status) {
  FILE *out = status == EXIT_SUCCESS ? stdout : stderr;
  fprintf(out,
          "usage: kv [OPTION...]\n"
          "  --bind HOST      the numeric address to listen on (127.0.0.1)\n"
          "  --port N         its port, or 0 for any that is free (6379)\n"
          "  --shards N       from 1 to %d (4)\n"
          "  --drain SECONDS  how long to go on answering after SIGTERM or SIGINT (10)\n"
          "  --allow-crash    let CRASH KEY make that key's shard fail\n"
          "  --fault NAME     plant a bug:",
          MOST_SHARDS);
  for (const char *const *name = fault_names; *name; name++)
    fprintf(out, " %s", *name);
  fputc('\n', out);
  exit(status);
}

static int number_between(const char *text, int low, int high) {
  int64_t number;
  if (!number_parse((vd_bytes){text, strlen(text)}, &number) || number < low || number > high)
    exit_with_usage(VD_EXIT_BAD_INPUT);
  return (int)number;
}

static enum fault fault_named(const char *text) {
  for (enum fault fault = FAULT_NONE; fault_names[fault]; fault++) {
    if (strcmp(text, fault_names[fault]) == 0)
      return fault;
  }
  exit_with_usage(VD_EXIT_BAD_INPUT);
}

struct options parse_options(int argc, char **argv) {
  static const struct option known[] = {
      {"bind", required_argument, NULL, 'b'},   {"port", required_argument, NULL, 'p'},
      {"shards", required_argument, NULL, 's'}, {"drain", required_argument, NULL, 'd'},
      {"allow-crash", no_argument, NULL, 'c'},  {"fault", required_argument, NULL, 'f'},
      {"help", no_argument, NULL, 'h'},         {0},
  };
  struct options options = {.shard_count = 4, .drain_limit = VD_SECONDS(10)};
  const char *host = "127.0.0.1";
  int port = 6379;
  for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
    if (option == 'b')
      host = optarg;
    else if (option == 'p')
      port = number_between(optarg, 0, UINT16_MAX);
    else if (option == 's')
      options.shard_count = number_between(optarg, 1, MOST_SHARDS);
    else if (option == 'd')
      options.drain_limit = VD_SECONDS(number_between(optarg, 0, INT32_MAX));
    else if (option == 'c')
      options.allows_crash = true;
    else if (option == 'f')
      options.fault = fault_named(optarg);
    else
      exit_with_usage(option == 'h' ? EXIT_SUCCESS : VD_EXIT_BAD_INPUT);
  }
  const int length = snprintf(options.address, sizeof options.address,
                              strchr(host, ':') ? "[%s]:%d" : "%s:%d", host, port);
  if (optind < argc || (size_t)length >= sizeof options.address)
    exit_with_usage(VD_EXIT_BAD_INPUT);
  return options;
}
