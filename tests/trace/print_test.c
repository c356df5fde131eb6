/* Printing values, taking notes, and finding the names in a payload. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "monitor/note.h"
#include "monitor/payload.h"
#include "tests/trace/shop.h"
#include "tests/trace/support.h"

#define TEN "0123456789"
#define SEVENTY TEN TEN TEN TEN TEN TEN TEN

TestSuite(print, .init = set_up, .fini = tear_down);

static struct note note_of(enum verb verb, const char *message, const void *arguments,
                           const void *results) {
  struct note note;
  vd__note_take(&note, &(struct event){.verb = verb,
                                       .from = ref_make(1, 1),
                                       .to = ref_make(2, 1),
                                       .message = shop_message(message),
                                       .arguments = arguments,
                                       .results = results});
  return note;
}

static void expect_note(struct note note, const char *expected) {
  struct text line = {0};
  vd__note_print(&line, &note, &numbers);
  cr_expect_str_eq(vd__text_string(&line), expected);
  vd__text_free(&line);
}

Test(print, floats_read_back_exactly) {
  const struct type type = {.kind = TYPE_FLOAT};
  struct text text = {0};
  uint64_t seed = 1;
  for (int i = 0; i < 2000; i++) {
    const uint64_t bits = random_next(&seed);
    double number;
    memcpy(&number, &bits, sizeof number);
    vd__text_clear(&text);
    vd__print_value(&text, &type, &number, &numbers);
    cr_assert(isnan(number) || strtod(text.bytes, NULL) == number, "%s", text.bytes);
  }
  vd__text_free(&text);
}

Test(print, an_enum_out_of_range_shows_its_number) {
  const struct scalars scalars = {.ratio = -INFINITY, .size = 7, .at.x = 1e300};
  expect_note(note_of(VERB_EMIT, "scalars", &scalars, NULL),
              "emit 1:1 -> 2:1.scalars(digit: 0, flag: false, ratio: -inf, size: Size(7), "
              "handle: null, at: Point(x: 1e+300, is_set: false))");
}

Test(print, a_note_outlives_its_payload) {
  char name[] = "new";
  char old[] = "old\n";
  const struct note note = note_of(VERB_REPLY, "rename", &(char *){name}, &(char *){old});
  name[0] = old[0] = '?';
  expect_note(note, "reply 1:1 -> 2:1.rename(name: \"new\") -> (old: \"old\\n\")");
}

Test(print, a_note_cuts_a_long_string) {
  expect_note(note_of(VERB_EMIT, "rename", &(const char *){SEVENTY "ab"}, NULL),
              "emit 1:1 -> 2:1.rename(name: \"" SEVENTY "ab\")");
  expect_note(note_of(VERB_EMIT, "rename", &(const char *){SEVENTY "abc"}, NULL),
              "emit 1:1 -> 2:1.rename(name: \"" SEVENTY "ab\"…)");
}

Test(print, a_note_cuts_nested_lists) {
  const struct item items[] = {{"tea", LARGE, {(const char *[]){"hot"}, 1}, {0}}, {0}};
  const struct stock stock = {{items, 2}, {0}};
  expect_note(note_of(VERB_EMIT, "stock", &stock, NULL),
              "emit 1:1 -> 2:1.stock(items: [Item(name: \"tea\", size: Large, tags: […], "
              "seller: null), …], grid: [])");
}

Test(print, a_note_shares_its_space_between_request_and_results) {
  const int64_t values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  expect_note(note_of(VERB_REPLY, "wide", values, values + 6),
              "reply 1:1 -> 2:1.wide(left: Wide(a: 1, b: 2, c: 3, d: 4, e: 5, …), …) -> "
              "(sum: Wide(a: 7, b: 8, c: 9, d: 10, e: 11, …))");
}

static void append_name(vd_ref name, const struct protocol *type, void *data) {
  cr_expect_not_null(type);
  vd__text_printf(data, "%u ", ref_slot(name));
}

Test(print, names_are_found_in_order_at_any_depth) {
  const struct item items[] = {{.seller = ref_make(7, 1)}, {0}, {.seller = ref_make(3, 1)}};
  struct text found = {0};
  payload_each_name(&shop_message("stock")->parameters, &(struct stock){.items = {items, 3}},
                    append_name, &found);
  cr_expect_str_eq(vd__text_string(&found), "7 3 ");
  vd__text_free(&found);
}
