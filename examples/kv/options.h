/* The key-value server's command line. */
#ifndef OPTIONS_H
#define OPTIONS_H

#include "faults.h"

struct options {
  char address[64];
  int64_t shard_count;
  vd_duration drain_limit;
  bool allows_crash;
  enum fault fault;
};

/* Reads the command line, or prints the usage and exits. */
struct options parse_options(int argc, char **argv);

#endif
