/* The options of `vedette check`, and what they ask for. */
#include "tools/cli/check_options.h"

#include <ctype.h>
#include <string.h>

#include "base/size.h"
#include "base/url.h"
#include "tools/cli/command.h"
#include "tools/cli/misspelling.h"

static struct {
  int is_json;
  char *junit;
  char *format;
  char *max_memory;
  int follows;
  struct stream_options stream;
  int is_cut;
  char *event;
  char *name_from;
  char *sort_by;
  char *separator;
  int has_header;
  int has_no_header;
  int has_decimal_comma;
} given;

struct poptOption check_options[] = {
    OPTION_FLAG("json", &given.is_json, "print one JSON object, with every violation"),
    OPTION_VALUE("junit", &given.junit, "FILE", "also write JUnit XML to FILE"),
    OPTION_VALUE("format", &given.format, "vdt|csv|tsv|jsonl", "what the input is"),
    OPTION_VALUE("max-memory", &given.max_memory, "SIZE",
                 "the most that one spec may hold, such as 500M"),
    {"follow", 'f', POPT_ARG_NONE, &given.follows, 0, "trace: check it while it is being written",
     NULL},
    OPTION_VALUE("since", &given.stream.since, "TIME",
                 "stream: read only what was stored in this last while, such as 10m"),
    OPTION_VALUE("patience", &given.stream.patience, "TIME",
                 "stream: how long a run may be silent before it counts as cut; 30s"),
    OPTION_FLAG("cut", &given.is_cut, "log: it ends before the run did"),
    OPTION_VALUE("event", &given.event, "NAME", "log: every record is this event"),
    OPTION_VALUE("name-from", &given.name_from, "KEY",
                 "log: the column or key that names each event"),
    OPTION_VALUE("sort-by", &given.sort_by, "FIELD", "log: check in the order of this field"),
    OPTION_VALUE("separator", &given.separator, "CHAR",
                 "CSV: what is between cells, one character or `tab`"),
    OPTION_FLAG("header", &given.has_header, "CSV: the first row is a header"),
    OPTION_FLAG("no-header", &given.has_no_header, "CSV: no row is a header"),
    OPTION_FLAG("decimal-comma", &given.has_decimal_comma, "CSV: numbers are written as 1,5"),
    POPT_TABLEEND,
};

/* Each is a value of --format, and an extension. */
static const struct format {
  const char *name;
  bool is_log;
  enum log_format log_format;
} formats[] = {
    {.name = "vdt"},
    {"csv", true, LOG_CSV},
    {"tsv", true, LOG_TSV},
    {"jsonl", true, LOG_JSON_LINES},
    {"ndjson", true, LOG_JSON_LINES},
};

static const struct format *find_format(const char *name) {
  for (size_t i = 0; i < COUNT_OF(formats); i++)
    if (strcasecmp(name, formats[i].name) == 0)
      return &formats[i];
  return NULL;
}

static bool refuse(const char *problem, const char *word) {
  complain_of_usage(&check_command, "`%s` %s", word, problem);
  return false;
}

static bool accept_stream_options(const struct check_request *request) {
  for (const char *const *path = request->node_paths; path && *path; path++)
    if (is_stream_url(*path))
      return !complain_of_usage(&check_command, "a stream must be the only input");
  if (request->is_stream)
    return !given.format || refuse("is for files, and a stream holds only traces", "--format");
  return (!given.stream.since && !given.stream.patience) ||
         refuse("is for a stream, such as nats://HOST/STREAM",
                given.stream.since ? "--since" : "--patience");
}

static bool refuse_input_as_specs(const char *path) {
  const char *dot = strrchr(path, '.');
  return !(is_trace_file(path) || (dot && find_format(dot + 1))) ||
         refuse("is a trace or a log, and the specs come first", path);
}

static bool choose_format(struct check_request *request) {
  if (request->is_stream)
    return true;
  const char *dot = strrchr(request->input_path, '.');
  const struct format *format = find_format(given.format ? given.format : dot ? dot + 1 : "");
  if (given.format && !format)
    return !refuse_choice(&check_command, "--format", given.format);
  const bool is_trace = !given.format && is_trace_file(request->input_path);
  request->is_format_assumed = !format && !is_trace && !request->follows;
  request->is_log = format && format->is_log && !is_trace;
  if (request->is_log && request->follows)
    return refuse("is for .vdt traces; to follow a log, pipe it in from `tail -f`", "--follow");
  request->log.format = format ? format->log_format : LOG_CSV;
  return true;
}

static bool refuse_several_logs(const struct check_request *request) {
  return !request->is_log || !request->node_paths ||
         refuse("is one input too many: only the .vdt traces of nodes can be checked together, and "
                "not logs or exports",
                request->node_paths[1]);
}

static bool refuse_foreign_options(struct check_request *request) {
  const struct {
    const char *name;
    bool is_given;
    bool is_for_csv;
  } options[] = {
      {"--cut", given.is_cut, false},
      {"--event", given.event, false},
      {"--name-from", given.name_from, false},
      {"--sort-by", given.sort_by, false},
      {"--separator", given.separator, true},
      {"--header", given.has_header, true},
      {"--no-header", given.has_no_header, true},
      {"--decimal-comma", given.has_decimal_comma, true},
  };
  for (size_t i = 0; i < COUNT_OF(options); i++) {
    if (options[i].is_given)
      request->log_option = options[i].name;
    if (options[i].is_given && request->is_format_assumed)
      return refuse("is for logs; pass --format csv or --format jsonl too", options[i].name);
    if (options[i].is_given && !request->is_log)
      return refuse("is for logs, and not for a .vdt trace", options[i].name);
    if (options[i].is_given && options[i].is_for_csv && request->log.format == LOG_JSON_LINES)
      return refuse("is for CSV, and not for JSON Lines", options[i].name);
  }
  return true;
}

static bool choose_separator(struct log_options *log, const char *word) {
  if (strcmp(word, "tab") == 0 || strcmp(word, "\\t") == 0)
    word = "\t";
  log->separator = word[0];
  return (strlen(word) == 1 && isascii(word[0]) && !strchr("\"\r\n", word[0])) ||
         refuse("cannot be the --separator, which is `tab` or one ASCII character", word);
}

bool check_request_make(struct check_request *request, const char *const *operands) {
  *request = (struct check_request){
      .spec_path = operands[0],
      .input_path = operands[1],
      .node_paths = operands[2] ? operands + 1 : NULL,
      .is_cut = given.is_cut,
      .follows = given.follows,
      .is_stream = is_stream_url(operands[1]),
      .stream = given.stream,
      .log = {.event = given.event,
              .name_from = given.name_from,
              .sort_by = given.sort_by,
              .header = given.has_header      ? HEADER_PRESENT
                        : given.has_no_header ? HEADER_ABSENT
                                              : HEADER_IF_RECOGNISED,
              .has_decimal_comma = given.has_decimal_comma},
      .presentation = {given.is_json, given.junit},
  };
  if (given.has_header && given.has_no_header)
    return refuse("contradicts --header", "--no-header");
  if (given.name_from && given.has_no_header)
    return refuse("contradicts --name-from", "--no-header");
  if (given.max_memory &&
      (!vd__size_parse(given.max_memory, &request->spec_memory) || request->spec_memory == 0))
    return refuse("is no size for --max-memory, such as 500000, 64K, 100M or 2G", given.max_memory);
  for (const char *const *operand = operands; given.junit && *operand; operand++)
    if (is_same_file(given.junit, *operand))
      return refuse("is to be read, so --junit will not overwrite it", given.junit);
  return refuse_input_as_specs(request->spec_path) && accept_stream_options(request) &&
         choose_format(request) && refuse_several_logs(request) &&
         refuse_foreign_options(request) &&
         (!given.separator || choose_separator(&request->log, given.separator));
}
