/* Logs that arrive in pieces, and records and counts at their limits. */
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/logs/support.h"

TestSuite(stream, .timeout = 60);

/* Each read from this kind of socket gets what one write gave. */
static void expect_in_two_pieces(const struct sample *sample, const char *expected) {
  const size_t length = strlen(sample->text);
  for (size_t cut = 1; cut < length; cut++) {
    int ends[2];
    cr_assert_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
    cr_assert_gt(write(ends[1], sample->text, cut), 0);
    cr_assert_gt(write(ends[1], sample->text + cut, length - cut), 0);
    close(ends[1]);
    struct text out = {0};
    list_log(&out, ends[0], sample);
    cr_expect_str_eq(vd__text_string(&out), expected, "cut at %zu: %s", cut, vd__text_string(&out));
    vd__text_free(&out);
    close(ends[0]);
  }
}

Test(stream, where_the_input_is_cut_makes_no_difference) {
  expect_in_two_pieces(
      &(struct sample){.declarations = FILES,
                       .text =
                           "\xEF\xBB\xBFTitle\r\n\r\nevent;mode;file\r\nopen;\"r\r\n\"\"\";a\r\n"
                           "x\rclose;;b"},
      "4 open(file: \"a\", mode: \"r\\n\\\"\")\n7 close(file: \"b\")\nskipped 1\n");
  expect_in_two_pieces(&(struct sample){.declarations = FILES, .text = "close|\"a\nb\"\nclose|c\n"},
                       "1 close(file: \"a\\nb\")\n3 close(file: \"c\")\n");
  expect_in_two_pieces(&(struct sample){.declarations = FILES,
                                        .text = "\r\n{\"file\":\"a\"}\r\n{\"file\":\"b\"}",
                                        .options = {.format = LOG_JSON_LINES, .event = "close"}},
                       "2 close(file: \"a\")\n3 close(file: \"b\")\n");
}

Test(stream, a_separator_is_chosen_from_whole_records) {
  expect_in_two_pieces(
      &(struct sample){.declarations = FILES, .text = "a,b;\"z\nq,z\"\n", .options.event = "open"},
      "log:1:1: error: more than one separator fits this line; name the log's with --separator\n"
      "    1 | a,b;\"z\n      | ^\n");
}

Test(stream, a_descriptor_may_be_non_blocking) {
  int ends[2];
  cr_assert_eq(pipe2(ends, O_NONBLOCK), 0);
  const pid_t writer = fork();
  if (writer == 0) {
    usleep(100 * 1000);
    _exit(write(ends[1], "close,a\n", 8) != 8);
  }
  close(ends[1]);
  struct text out = {0};
  list_log(&out, ends[0], &(struct sample){.declarations = FILES});
  cr_expect_str_eq(vd__text_string(&out), "1 close(file: \"a\")\n");
  vd__text_free(&out);
  close(ends[0]);
  waitpid(writer, NULL, 0);
}

static void expect_repeated(struct sample sample, const char *part, size_t count, const char *end,
                            const char *expected) {
  struct text log = {0};
  vd__text_add(&log, sample.text);
  for (size_t i = 0; i < count; i++)
    vd__text_add(&log, part);
  vd__text_add(&log, end);
  sample.declarations = FILES;
  sample.text = log.bytes;
  expect_listing(&sample, expected);
  vd__text_free(&log);
}

Test(stream, a_record_has_limits) {
  enum { LIMIT = 1 << 20 };
  const struct log_options json = {.format = LOG_JSON_LINES};
  expect_repeated((struct sample){.text = ""}, "x", LIMIT, "\r\nclose,a\n",
                  "2 close(file: \"a\")\nskipped 1\n");
  expect_repeated((struct sample){.text = ""}, "x", LIMIT + 1, "\n",
                  "log:1:1: error: the line is longer");
  expect_repeated((struct sample){.text = "close,\""}, "x\n", LIMIT, "\"\n",
                  "log:1:7: error: this quote is not closed within a record's limit");
  expect_repeated((struct sample){.text = "{\"a\":", .options = json}, "[", 100000, "",
                  "log:1:2053: error: the record nests deeper than 2048 levels");
}

Test(stream, an_endless_line_is_refused) {
  const int descriptor = open("/dev/zero", O_RDONLY | O_CLOEXEC);
  struct text out = {0};
  list_log(&out, descriptor, &(struct sample){.declarations = FILES});
  cr_expect_not_null(strstr(vd__text_string(&out), "log:1:1: error: a log is UTF-8 text"));
  vd__text_free(&out);
  close(descriptor);
}

Test(stream, a_frequent_name_outlasts_many_rare_ones) {
  struct skipped skipped = {0};
  for (unsigned line = 1; line <= 100000; line++) {
    char name[16];
    snprintf(name, sizeof name, "%u", line);
    const char *chosen = line > 50000 && line % 100 == 0 ? "opne" : name;
    skipped_add(&skipped, chosen, chosen, line);
  }
  cr_expect_leq(skipped.names.count, 1024);
  skipped_keep_most_frequent(&skipped, 1);
  cr_expect_eq(skipped.count, 100000);
  cr_expect_str_eq(skipped.names.items[0].text, "opne");
  cr_expect_geq(skipped.names.items[0].count, 499);
  skipped_free(&skipped);
}
