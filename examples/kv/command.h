/* What each Redis command asks of the shards. */
#ifndef COMMAND_H
#define COMMAND_H

#include "kv.vd.h"
#include "parser.h"

struct command {
  Verb verb;
  Value value;      /* may borrow from the request */
  size_t key_count; /* the keys are the words after the command's name */
  bool is_last;     /* the connection closes after its reply */
};

/* A request that is unknown or malformed becomes the Echo of an error. */
struct command command_of(const struct request *request, bool allows_crash);

/* The command that gives `reply`, and ends the connection. */
struct command last_command(Value reply);

#endif
