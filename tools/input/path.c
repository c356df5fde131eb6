/* Opens the inputs that a command line names. */
#include "tools/input/path.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/url.h"
#include "monitor/trace/format.h"
#include "tools/complaint.h"
#include "tools/descriptor.h"
#include "tools/interruption.h"

static bool is_input_copied;

const char *input_name(const char *path) {
  return strcmp(path, "-") == 0 ? "(standard input)" : path;
}

/* An ordinary open of a named pipe waits for its writer, and no interruption would end that. */
static int open_at_once(const char *path) {
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor >= 0)
    (void)fcntl(descriptor, F_SETFL, 0);
  return descriptor;
}

int input_open(const char *path) {
  if (is_stream_url(path)) {
    complain("a file is needed here, and not a stream; `vedette fetch URL DIR` saves its runs");
    return -1;
  }
  if (is_input_copied && strcmp(path, "-") == 0)
    lseek(STDIN_FILENO, 0, SEEK_SET);
  const int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open_at_once(path);
  struct stat status;
  if (descriptor >= 0 && !(fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)))
    return descriptor;
  complain("cannot open %s: %s", input_name(path), strerror(descriptor < 0 ? errno : EISDIR));
  if (descriptor >= 0)
    close(descriptor);
  return -1;
}

bool input_make_rereadable(const char **path) {
  struct stat status;
  if (strcmp(*path, "-") != 0 &&
      (stat(*path, &status) != 0 || S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
    return true;
  const int descriptor = input_open(*path);
  if (descriptor < 0)
    return false;
  const int copy = open_nameless_file();
  is_input_copied = copy >= 0 && copy_all(descriptor, read_until_interrupted, copy) &&
                    dup2(copy, STDIN_FILENO) >= 0;
  if (!is_input_copied)
    complain("cannot copy %s to a temporary file: %s", input_name(*path), strerror(errno));
  if (copy >= 0)
    close(copy);
  close(descriptor);
  *path = "-";
  return is_input_copied;
}

bool is_same_file(const char *output, const char *input) {
  struct stat a;
  struct stat b;
  return stat(output, &a) == 0 &&
         (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &b) : stat(input, &b)) == 0 &&
         a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_trace_file(const char *path) {
  struct stat status;
  char start[sizeof TRACE_MAGIC - 1];
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  const bool is_trace = read(descriptor, start, sizeof start) == sizeof start &&
                        memcmp(start, TRACE_MAGIC, sizeof start) == 0;
  close(descriptor);
  return is_trace;
}
