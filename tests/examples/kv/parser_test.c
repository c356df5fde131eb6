/* The key-value server's parser gives the same requests however its input is split. */
#include <criterion/criterion.h>
#include <string.h>

#include "number.h"
#include "parser.h"
#include "tests/caps.h"

#define BYTES(literal) ((vd_bytes){literal, sizeof(literal) - 1})

static void append(struct buffer *buffer, vd_bytes bytes) {
  cr_assert_eq(buffer_append(buffer, bytes), 0);
}

static void repeat(struct buffer *buffer, vd_bytes bytes, size_t times) {
  while (times-- > 0)
    append(buffer, bytes);
}

/* Feeds `input` in pieces, and describes each request as "[word][word]\n", and then any error. */
static struct buffer parse(vd_bytes input, size_t piece) {
  struct parser parser = {0};
  struct buffer found = {0};
  append(&found, BYTES(""));
  for (size_t at = 0; at < input.size && !parser.error; at += piece) {
    const size_t size = input.size - at < piece ? input.size - at : piece;
    if (parser_feed(&parser, (vd_bytes){(const char *)input.data + at, size}) < 0)
      cr_assert_fail("out of memory");
    for (struct request request; parser_next(&parser, &request) == PARSE_OK;) {
      for (size_t i = 0; i < request.word_count; i++) {
        append(&found, BYTES("["));
        append(&found, request_word(&request, i));
        append(&found, BYTES("]"));
      }
      append(&found, BYTES("\n"));
    }
  }
  if (parser.error)
    append(&found, (vd_bytes){strrchr(parser.error, ':'), strlen(strrchr(parser.error, ':'))});
  parser_free(&parser);
  return found;
}

static void expect_bytes(vd_bytes input, vd_bytes expected) {
  for (size_t piece = 1; piece <= input.size; piece++) {
    struct buffer found = parse(input, piece);
    cr_assert(found.size == expected.size && memcmp(found.data, expected.data, found.size) == 0,
              "%s in pieces of %zu gave %.*s", (const char *)input.data, piece, (int)found.size,
              found.data);
    buffer_free(&found);
  }
}

#define EXPECT(input, expected) expect_bytes(BYTES(input), BYTES(expected))

Test(parser, takes_pipelines_of_both_forms) {
  EXPECT("*2\r\n$3\r\nGET\r\n$1\r\nk\r\nPING\r\n*1\r\n$4\r\nQUIT\r\n",
         "[GET][k]\n[PING]\n[QUIT]\n");
  EXPECT(" SET \t k  v \nGET k\n", "[SET][k][v]\n[GET][k]\n");
}

Test(parser, is_binary_safe) {
  EXPECT("*3\r\n$0\r\n\r\n$4\r\n\r\n\0\xff\r\n$2\r\n*1\r\n", "[][\r\n\0\xff][*1]\n");
}

Test(parser, skips_empty_requests) {
  EXPECT("\r\n\n  \r\n*0\r\n*-1\r\nPING\n", "[PING]\n");
}

Test(parser, waits_for_the_rest) {
  EXPECT("PING\n*2\r\n$3\r\nGET\r\n$1\r\nk\r", "[PING]\n");
  EXPECT("PING\r", "");
}

Test(parser, removes_quotes) {
  EXPECT("SET \"a b\" ''\r\n", "[SET][a b][]\n");
  EXPECT("\"\\x00\\x4a\\r\\n\\\"\\\\\\xg\" x'\\n\\''\n", "[\0J\r\n\"\\xg][x\\n']\n");
  EXPECT("GET \"k\r\nPING\r\n", ": unbalanced quotes");
  EXPECT("GET \"k\\\n", ": unbalanced quotes");
  EXPECT("GET 'k'k\n", ": unbalanced quotes");
}

Test(parser, gives_the_requests_before_an_error) {
  EXPECT("PING\n*1\r\n+PING\r\nPING\n", "[PING]\n: expected '$'");
  EXPECT("*1\r\n$1\r\nab\r\n", ": expected CRLF after a bulk string");
}

Test(parser, refuses_bad_lengths) {
  EXPECT("*\n", ": invalid length");
  EXPECT("*\r\n", ": invalid length");
  EXPECT("*1\n", ": invalid length");
  EXPECT("*1\r\n$x\r\n", ": invalid length");
  EXPECT("*9223372036854775808\r\n", ": invalid length");
  EXPECT("*1111111111111111111111111", ": invalid length");
  EXPECT("*1\r\n$-1\r\n", ": invalid bulk length");
  EXPECT("*1\r\n$1048577\r\n", ": invalid bulk length");
  EXPECT("*1025\r\n", ": too many arguments");
}

/* A byte at a time, so that a parser which started afresh at each feed would run out of time. */
static void expect_ending(struct buffer *input, const char *ending) {
  struct buffer found = parse((vd_bytes){input->data, input->size}, 1);
  const size_t size = strlen(ending);
  cr_assert(found.size >= size && memcmp(found.data + found.size - size, ending, size) == 0);
  buffer_free(&found);
  buffer_free(input);
}

Test(parser, limits_inline_requests) {
  struct buffer input = {0};
  repeat(&input, BYTES("x"), LONGEST_INLINE_REQUEST - 1);
  append(&input, BYTES("\n"));
  expect_ending(&input, "x]\n");
  repeat(&input, BYTES("x"), LONGEST_INLINE_REQUEST);
  expect_ending(&input, ": the request is too long");
  repeat(&input, BYTES("x "), MOST_WORDS + 1);
  append(&input, BYTES("\n"));
  expect_ending(&input, ": too many arguments");
}

Test(parser, limits_arrays) {
  struct buffer input = {0};
  append(&input, BYTES("*1024\r\n"));
  repeat(&input, BYTES("$1\r\nx\r\n"), MOST_WORDS - 1);
  append(&input, BYTES("$1048576\r\n"));
  repeat(&input, BYTES("y"), LONGEST_WORD);
  append(&input, BYTES("\r\n"));
  expect_ending(&input, "y]\n");
  append(&input, BYTES("*2\r\n$1048576\r\n"));
  repeat(&input, BYTES("y"), LONGEST_WORD);
  append(&input, BYTES("\r\n$1048576\r\n"));
  expect_ending(&input, ": the request is too long");
}

/* `start` is followed by `piece` for as long as the parser takes that. */
static void expect_refusal(vd_bytes start, vd_bytes piece, const char *reason) {
  struct parser parser = {0};
  struct buffer more = {0};
  repeat(&more, piece, 4096 / piece.size + 1);
  struct request request;
  cr_assert_eq(parser_feed(&parser, start), 0);
  while (parser_next(&parser, &request) == PARSE_INCOMPLETE)
    cr_assert_eq(parser_feed(&parser, (vd_bytes){more.data, more.size}), 0);
  cr_expect(parser.error && strstr(parser.error, reason), "not refused for: %s", reason);
  buffer_free(&more);
  parser_free(&parser);
}

Test(parser, refuses_endless_requests_in_little_memory) {
  cap_process(64);
  expect_refusal(BYTES("SET "), BYTES("x"), "the request is too long");
  expect_refusal(BYTES("*"), BYTES("1"), "invalid length");
  expect_refusal(BYTES("*1\r\n$"), BYTES("1"), "invalid length");
  expect_refusal(BYTES("*2000000000\r\n"), BYTES("$1\r\nx\r\n"), "too many arguments");
  expect_refusal(BYTES("*1\r\n$2000000000\r\n"), BYTES("x"), "invalid bulk length");
  struct buffer word = {0};
  append(&word, BYTES("$10000\r\n"));
  repeat(&word, BYTES("xxxxxxxxxx"), 1000);
  append(&word, BYTES("\r\n"));
  expect_refusal(BYTES("*1024\r\n"), (vd_bytes){word.data, word.size}, "the request is too long");
  buffer_free(&word);
}

Test(number, has_one_spelling) {
  const char *const good[] = {"0", "7", "-10", "9223372036854775807", "-9223372036854775808"};
  const char *const bad[] = {"", "-", "-0", "00", "01", "+1", " 1", "1x", "9223372036854775808"};
  int64_t number;
  char room[LONGEST_NUMBER];
  for (size_t i = 0; i < sizeof good / sizeof *good; i++) {
    cr_assert(number_parse((vd_bytes){good[i], strlen(good[i])}, &number), "%s", good[i]);
    const vd_bytes text = number_spell(number, room);
    cr_assert(text.size == strlen(good[i]) && memcmp(text.data, good[i], text.size) == 0);
  }
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
    cr_assert_not(number_parse((vd_bytes){bad[i], strlen(bad[i])}, &number), "%s", bad[i]);
}
