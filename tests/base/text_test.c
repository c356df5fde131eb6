/* Users' text stays text, and diagnostics point at the right column. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/source.h"
#include "vedette/error.h"

Test(text, what_could_drive_a_terminal_is_escaped) {
  static const char *const cases[][2] = {
      {"caf\xc3\xa9 \xf0\x9f\x90\x9f", "\"caf\xc3\xa9 \xf0\x9f\x90\x9f\""},
      {"a\"b\\c\n\t", "\"a\\\"b\\\\c\\n\\t\""},
      {"\033[2J\x7f", "\"\\x1b[2J\\x7f\""},
      {"\xc2\x9b", "\"\\xc2\\x9b\""},
      {"\xc0\xaf\xff\xe2\x82", "\"\\xc0\\xaf\\xff\\xe2\\x82\""},
      {"\xed\xa0\x80", "\"\\xed\\xa0\\x80\""},
  };
  struct text out = {0};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    vd__text_clear(&out);
    vd__text_quote(&out, cases[i][0], strlen(cases[i][0]));
    cr_assert_str_eq(vd__text_string(&out), cases[i][1]);
  }
  vd__text_free(&out);
}

Test(source, a_caret_counts_characters_and_tabs) {
  static const char bytes[] = "first\r\n\t\"\xc3\xa9\" wrong rest\r\n";
  const struct source source = {.name = "a.vd", .bytes = bytes, .length = strlen(bytes)};
  struct text out = {0};
  vd__diagnose(&out, (struct span){&source, 13, 5, 2}, "no");
  cr_assert_str_eq(vd__text_string(&out), "a.vd:2:6: error: no\n"
                                          "    2 |   \"\xc3\xa9\" wrong rest\n"
                                          "      |       ^~~~~\n");
  vd__text_free(&out);
}

Test(error, every_code_has_a_name_and_a_description) {
  cr_assert_str_eq(vd_error_name(VD_EDEAD), "VD_EDEAD");
  cr_assert_str_eq(vd_strerror(VD_EFULL), "the mailbox is full");
  cr_assert_str_eq(vd_strerror(-1000), "unknown error");
}
