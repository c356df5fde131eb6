/* Turns DOT into a picture, by running Graphviz's `dot` with no shell. Its input is a file in
 * memory, so neither side can block the other, and it never sees a name of the user's. Its output
 * is a pipe, since it would not say if a write to a file failed. */
#include "tools/draw/graphviz.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/descriptor.h"
#include "tools/interruption.h"
#include "tools/program.h"
#include "tools/replace.h"

static const char *const extensions[] = {
    [PICTURE_DOT] = "dot", [PICTURE_SVG] = "svg", [PICTURE_PNG] = "png", [PICTURE_PDF] = "pdf"};

enum picture_format picture_format_of(const char *path) {
  const char *stop = strrchr(path, '.');
  for (enum picture_format format = PICTURE_DOT; stop && format < COUNT_OF(extensions); format++)
    if (strcasecmp(stop + 1, extensions[format]) == 0)
      return format;
  return PICTURE_UNKNOWN;
}

static bool fail_to_run(struct text *error, int number) {
  if (number == ENOENT)
    vd__text_add(error, "vedette: this format needs Graphviz, but `dot` is not on the PATH\n"
                        "Install it with `apt install graphviz` or `dnf install graphviz`, or from "
                        "https://graphviz.org/download/.\nA .dot file needs no Graphviz.");
  else
    vd__text_printf(error, "vedette: cannot run Graphviz's `dot`: %s", strerror(number));
  return false;
}

/* 0, or an errno. */
static int start_dot(pid_t *child, enum picture_format format, int input, int output) {
  char name[] = "dot";
  char option[sizeof "-Tsvg"];
  snprintf(option, sizeof option, "-T%s", extensions[format]);
  return spawn_program(child, (char *[]){name, option, NULL}, input, output, STDERR_FILENO);
}

static volatile sig_atomic_t running_dot; /* or 0 */

static void kill_dot(void) {
  if (running_dot > 0)
    (void)kill(running_dot, SIGKILL);
}

/* 0, or an errno. */
static int collect(int descriptor, struct text *picture) {
  char bytes[BUFSIZ];
  ssize_t count;
  while ((count = read_or_fail_if_interrupted(descriptor, bytes, sizeof bytes)) > 0)
    vd__text_append(picture, bytes, (size_t)count);
  return count < 0 ? errno : 0;
}

static bool await_dot(pid_t child, int output, struct text *picture, struct text *error) {
  running_dot = child;
  tidy_before_dying(kill_dot);
  int number = collect(output, picture);
  if (number != 0)
    kill_dot();
  int status = 0;
  if (waitpid(child, &status, 0) < 0)
    number = errno;
  running_dot = 0;
  if (number != 0)
    return fail_to_run(error, number);
  if (WIFSIGNALED(status))
    vd__text_printf(error, "vedette: Graphviz's `dot` died: %s", strsignal(WTERMSIG(status)));
  else if (status != 0)
    vd__text_printf(error, "vedette: Graphviz's `dot` failed with status %d", WEXITSTATUS(status));
  else if (picture->length == 0)
    vd__text_add(error, "vedette: Graphviz's `dot` drew nothing");
  return status == 0 && picture->length > 0;
}

static bool run_dot(enum picture_format format, int input, struct text *picture,
                    struct text *error) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return fail_to_run(error, errno);
  pid_t child;
  const int number = start_dot(&child, format, input, ends[1]);
  close(ends[1]);
  const bool is_drawn =
      number == 0 ? await_dot(child, ends[0], picture, error) : fail_to_run(error, number);
  close(ends[0]);
  return is_drawn;
}

static bool render(enum picture_format format, const struct text *graph, struct text *picture,
                   struct text *error) {
  const int input = memfd_create("graph", MFD_CLOEXEC);
  const bool is_drawn = input >= 0 && write_all_at(input, graph->bytes, graph->length, 0)
                            ? run_dot(format, input, picture, error)
                            : fail_to_run(error, errno);
  if (input >= 0)
    close(input);
  return is_drawn;
}

bool picture_write(const char *path, enum picture_format format, const struct text *graph,
                   struct text *error) {
  if (format == PICTURE_DOT)
    return replace_file(path, graph, error);
  struct text picture = {0};
  const bool is_written = can_replace_file(path, error) && render(format, graph, &picture, error) &&
                          replace_file(path, &picture, error);
  vd__text_free(&picture);
  return is_written;
}
