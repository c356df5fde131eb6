/* Puts out one story, as a log on standard output or as messages to an actor. Standard error gets
 * the counts that a checker must arrive at. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "story.h"

static int usage(void) {
  fputs("usage: generate files|access|locks|bids|requests|jobs KEYS EVENTS csv|jsonl|messages\n",
        stderr);
  return 2;
}

/* 0 if `text` is not a count. */
static uint32_t parse_count(const char *text) {
  char *rest;
  const unsigned long count = strtoul(text, &rest, 10);
  return *rest || count > UINT32_MAX ? 0 : (uint32_t)count;
}

int main(int argc, char **argv) {
  if (argc != 5)
    return usage();
  const bool is_sent = strcmp(argv[4], "messages") == 0;
  struct story story = {
      .plot = plot_named(argv[1]),
      .keys = parse_count(argv[2]),
      .length = parse_count(argv[3]),
      .put = is_sent                         ? send_to_system
             : strcmp(argv[4], "csv") == 0   ? print_csv
             : strcmp(argv[4], "jsonl") == 0 ? print_json
                                             : NULL,
  };
  if (!story.plot || story.keys == 0 || story.length == 0 || !story.put)
    return usage();

  if (is_sent)
    start_system();
  if (!tell(&story) || fflush(stdout) != 0 || ferror(stdout)) {
    perror("generate");
    return 2;
  }
  if (is_sent)
    finish_system();
  fprintf(stderr, "%" PRIu64 " events, %" PRIu64 " violations\n", story.events, story.violations);
  return 0;
}
