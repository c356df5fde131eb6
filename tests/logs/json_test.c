/* JSON Lines. */
#include "tests/logs/support.h"

#define CLOSE "close(file: \"a\")\n"
#define CLOSING "{\"event\":\"close\",\"file\":\"a\"}"
#define NESTED \
  "record Part { id: 0..9, tags: list<string> }\nevent order(parts: list<Part>, raw: bytes)\n"

Test(json, as_people_save_it) {
  EXPECT_JSON(FILES,
              "\xEF\xBB\xBF" CLOSING "\r\n\r\n# a note\n"
              "  { \"host\": {\"file\": 1}, \"file\": \"\\u0061\", \"event\": \"close\" } ",
              "1 " CLOSE "4 " CLOSE);
  EXPECT_JSON(FILES, "{\"event\":\"other\",\"file\":[]}\n{}\n{\"event\":null}\n" CLOSING,
              "4 " CLOSE "skipped 3\n");
  EXPECT_JSON(FILES, "{\"file\":\"a\"}\n" CLOSING, "1 " CLOSE "2 " CLOSE, .event = "close");
}

Test(json, numbers_and_strings_stand_for_each_other) {
  EXPECT_JSON(
      "event e(n: int, x: float, s: string, b: bool)",
      "{\"event\":\"e\",\"n\":\"-7\",\"x\":\"1.5\",\"s\":42,\"b\":\"true\"}\n"
      "{\"event\":\"e\",\"n\":7.0,\"x\":2.5,\"s\":false,\"b\":0}\n",
      "1 e(n: -7, x: 1.5, s: \"42\", b: true)\n2 e(n: 7, x: 2.5, s: \"false\", b: false)\n");
  EXPECT_JSON(FILES, "{\"event\":\"close\",\"file\":1.10}", "log:1:25: error: the field `file`");
  EXPECT_JSON("event e(n: int)", "{\"event\":\"e\",\"n\":7.5}", "log:1:18: error: the field `n`");
  EXPECT_JSON("event e(n: int)", "{\"event\":\"e\",\"n\":9007199254740993.0}", "log:1:18: error:");
}

Test(json, huge_numbers_matter_only_in_fields) {
  EXPECT_JSON("event e(n: int, s: string)",
              "{\"id\":18446744073709551616,\"x\":[-1e999],\"event\":\"e\",\"n\":9007199254740993,"
              "\"s\":-99999999999999999999}",
              "1 e(n: 9007199254740993, s: \"-99999999999999999999\")\n");
  EXPECT_JSON("event e(n: int)", "{\"event\":\"e\",\"n\":9223372036854775808}",
              "log:1:18: error: the field `n` of `e` is 9223372036854775808, which does not fit");
}

Test(json, numbers_that_only_some_writers_have) {
  EXPECT_JSON("event e(x: float)", "{\"a\": [NaN, Infinity], \"event\": \"e\", \"x\": -Infinity}",
              "1 e(x: -inf)\n");
  EXPECT_JSON("event e(x: float)", "{\"event\": \"e\", \"x\": NaNa}",
              "log:1:24: error: invalid JSON");
}

Test(json, repeated_keys_matter_only_in_fields) {
  EXPECT_JSON(FILES, "{\"x\":1,\"x\":2,\"x\":3,\"event\":\"close\",\"file\":\"a\"}", "1 " CLOSE);
  EXPECT_JSON(FILES, "{\"event\":\"close\",\"file\":\"a\",\"file\":\"b\"}",
              "log:1:36: error: the field `file` of `close` is given twice");
  EXPECT_JSON(FILES, "{\"event\":\"x\",\"event\":\"close\"}", "log:1:22: error: the key `event`");
}

Test(json, lists_records_and_bytes) {
  EXPECT_JSON(NESTED,
              "{\"event\":\"order\",\"raw\":\"a\\u0000\",\"parts\":"
              "[{\"id\":1,\"tags\":[\"x\",\"y\"]},{\"tags\":[],\"id\":2,\"more\":0}]}",
              "1 order(parts: [Part(id: 1, tags: [\"x\", \"y\"]), Part(id: 2, tags: [])], raw: "
              "\"a\\x00\")\n");
  EXPECT_JSON(
      NESTED, "{\"event\":\"order\",\"parts\":[{\"id\":1,\"tags\":[\"x\",null]}]}",
      "log:1:26: error: the field `parts[0].tags[1]` of `order` is null, but must be a string");
  EXPECT_JSON(FILES, "{\"event\":\"close\",\"file\":\"a\\u0000b\"}",
              "log:1:25: error: the field `file` of `close` has \\u0000");
}

Test(json, an_error_points_at_the_value) {
  EXPECT_JSON("event e(n: int)", "{\"in\": {\"n\": 1}, \"event\": \"e\", \"n\": [1]}",
              "log:1:37: error: the field `n` of `e` is an array, but must be an integer\n"
              "    1 | {\"in\": {\"n\": 1}, \"event\": \"e\", \"n\": [1]}\n"
              "      |                                     ^~~\n");
  EXPECT_JSON(FILES, CLOSING "\n{\"event\":\"close\"}",
              "1 " CLOSE "log:2:1: error: the field `file` of `close` is missing");
  EXPECT_JSON(FILES, "{\"event\":\"open\",\"file\":\"a\"}", "log:1:1: error: --event makes this",
              .event = "close");
}

Test(json, what_is_not_json_lines) {
  EXPECT_JSON(FILES, "[" CLOSING "]",
              "log:1:1: error: JSON Lines has one object on each line, and no array");
  EXPECT_JSON(FILES, "close,a\n",
              "log:1:1: error: JSON Lines has one object on each line, and this");
  EXPECT_JSON(FILES, "{\n  \"event\": \"close\"\n}\n", "log:1:2: error: invalid JSON");
  EXPECT_JSON(FILES, CLOSING CLOSING, "log:1:29: error: invalid JSON");
  EXPECT_JSON(FILES, "{\"file\":\"\xff\"}", "log:1:10: error: invalid JSON");
}

Test(json, a_number_that_is_none_is_no_string) {
  EXPECT_JSON(FILES, "{\"event\":\"close\",\"file\":NaN}",
              "log:1:25: error: the field `file` of `close` is NaN, but must be a string");
  EXPECT_JSON(FILES, "{\"event\":\"close\",\"file\":1e999}",
              "log:1:25: error: the field `file` of `close` is 1e999, but");
  EXPECT_JSON(FILES, "{\"event\":\"close\",\"file\":\"NaN\",\"x\":NaN}",
              "1 close(file: \"NaN\")\n");
}

Test(json, half_a_surrogate_pair_matters_only_in_fields) {
  EXPECT_JSON(FILES,
              "{\"x\":\"\\\"cut\\\" "
              "\\ud83d\",\"\\udcff\":1,\"\\u0000\":2,\"event\":\"close\",\"file\":\"a\"}\n"
              "{\"event\":\"other\",\"file\":\"\\udcff\"}\n{\"event\":\"\\ud83d\\u0041\"}",
              "1 " CLOSE "skipped 2\n");
  EXPECT_JSON(FILES, "{\"event\":\"close\",\"file\":\"a\\ud83d\"}",
              "log:1:25: error: the field `file` of `close` has half of a surrogate pair");
}

Test(json, a_key_may_be_repeated_up_to_the_limit) {
  struct text log = {0};
  vd__text_add(&log, "{");
  for (int i = 0; i <= 64; i++)
    vd__text_add(&log, "\"t\":1,");
  vd__text_add(&log, "\"event\":\"close\",\"file\":\"a\"}");
  expect_listing(
      &(struct sample){.declarations = FILES, .text = log.bytes, .options.format = LOG_JSON_LINES},
      "1 " CLOSE);
  vd__text_free(&log);
}

Test(json, any_key_may_hold_the_name) {
  EXPECT_JSON(FILES, "{\"type\":\"close\",\"event\":\"open\",\"file\":\"a\"}", "1 " CLOSE,
              .name_from = "type");
}
