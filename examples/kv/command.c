/* What each Redis command asks of the shards. */
#include "command.h"

#include <strings.h>

#include "value.h"

static struct command echo(Value reply) {
  return (struct command){.verb = Verb_Echo, .value = reply};
}

struct command last_command(Value reply) {
  return (struct command){.verb = Verb_Echo, .value = reply, .is_last = true};
}

/* `command`, if the request has from `least` to `most` arguments. */
static struct command taking(const struct request *request, size_t least, size_t most,
                             struct command command) {
  const size_t count = request->word_count - 1;
  return count >= least && count <= most ? command
                                         : echo(error_value("ERR wrong number of arguments"));
}

static struct command on_keys(const struct request *request, Verb verb, size_t most) {
  return taking(request, 1, most,
                (struct command){.verb = verb, .key_count = request->word_count - 1});
}

static Value last_word(const struct request *request) {
  return string_value(request_word(request, request->word_count - 1));
}

static struct command set(const struct request *request) {
  if (request->word_count > 3)
    return echo(error_value("ERR SET takes no options here"));
  return taking(request, 2, 2,
                (struct command){.verb = Verb_Set, .value = last_word(request), .key_count = 1});
}

static bool is_named(const struct request *request, const char *name) {
  const vd_bytes word = request_word(request, 0);
  return word.size == strlen(name) && strncasecmp(word.data, name, word.size) == 0;
}

struct command command_of(const struct request *request, bool allows_crash) {
  if (is_named(request, "GET"))
    return on_keys(request, Verb_Get, 1);
  if (is_named(request, "SET"))
    return set(request);
  if (is_named(request, "INCR"))
    return on_keys(request, Verb_Increment, 1);
  if (is_named(request, "DEL"))
    return on_keys(request, Verb_Delete, MOST_WORDS);
  if (is_named(request, "CRASH") && allows_crash)
    return on_keys(request, Verb_Crash, 1);
  if (is_named(request, "PING") && request->word_count == 1)
    return echo(status_value("PONG"));
  if (is_named(request, "PING") || is_named(request, "ECHO"))
    return taking(request, 1, 1, echo(last_word(request)));
  if (is_named(request, "QUIT"))
    return last_command(status_value("OK"));
  /* A web page can make a browser post to this port, and the body would read as commands. */
  if (is_named(request, "POST") || is_named(request, "Host:"))
    return last_command(error_value("ERR this is not an HTTP server"));
  return echo(error_value("ERR unknown command"));
}
