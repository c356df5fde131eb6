/* Opens what `vedette check` is to read, and tells from its start what kind of JSON Lines it is. */
#include "tools/cli/check_input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "monitor/trace/format.h"
#include "tools/cli/command.h"
#include "tools/input/import.h"
#include "tools/interruption.h"

static bool peek_into_pipe(int descriptor, char *byte) {
  int copy[2];
  if (pipe2(copy, O_CLOEXEC) != 0)
    return false;
  const bool is_read = tee(descriptor, copy[1], 1, 0) == 1 && read(copy[0], byte, 1) == 1;
  close(copy[0]);
  close(copy[1]);
  return is_read;
}

/* It takes nothing from a file, a pipe or a socket, so that the reader of traces can follow. */
static bool may_be_json(int descriptor) {
  char byte = '\0';
  if (!await_readable(descriptor))
    return false;
  const off_t offset = lseek(descriptor, 0, SEEK_CUR);
  const bool is_read =
      offset >= 0 ? pread(descriptor, &byte, 1, offset) == 1
                  : peek_into_pipe(descriptor, &byte) || recv(descriptor, &byte, 1, MSG_PEEK) == 1;
  return is_read && byte != '\0' && strchr("{ \t\r\n\xEF", byte);
}

static bool accept_export(struct check_input *input, const struct check_request *request) {
  input->kind = INPUT_EXPORT;
  if (request->log_option)
    complain_of_usage(&check_command, "`%s` is for logs, and not for an exported trace",
                      request->log_option);
  return !request->log_option;
}

/* A log's reader meets an interruption again. */
static bool look_at_first_line(struct check_input *input, struct check_request *request) {
  enum { LONGEST_HEADER = 2 * DECLARATIONS_SIZE_LIMIT };
  struct line_source *source = &input->source;
  const bool has_line = line_source_next(source, LONGEST_HEADER);
  if (has_line && is_export_header(source->line))
    return accept_export(input, request);
  if (batch_has_failed(&source->batch) && !was_interrupted())
    return !complain_with(&source->batch.error);
  if (request->is_format_assumed && !was_interrupted() &&
      !(has_line && source->line.start[strspn(source->line.start, " \t")] == '{'))
    return !complain("%s is not a Vedette trace; " LOG_ADVICE, source->lines.name);
  if (has_line)
    line_source_rewind(source);
  source->lines.awaited_size = 0;
  input->kind = INPUT_LOG;
  request->log.format = LOG_JSON_LINES;
  return true;
}

bool check_input_open(struct check_input *input, struct check_request *request) {
  const int descriptor = input_open(request->input_path);
  *input = (struct check_input){
      .kind = request->is_log ? INPUT_LOG : INPUT_TRACE,
      .source.lines = {.descriptor = descriptor, .name = input_name(request->input_path)}};
  if (descriptor < 0)
    return false;
  catch_interruptions();
  const bool is_json = request->is_log ? request->log.format == LOG_JSON_LINES
                                       : request->is_format_assumed && may_be_json(descriptor);
  if (is_json && !look_at_first_line(input, request)) {
    close(descriptor);
    return false;
  }
  request->is_log = input->kind == INPUT_LOG;
  return true;
}
