/* The values of fields, times, and sorting by them. */
#include "tests/logs/support.h"

#define INT "event e(n: int)"
#define FLOAT "event e(x: float)"
#define MS "event e(t: time<ms>)"
#define SECONDS "event e(t: time<s>)"
#define MISFIT "log:1:3: error: the field "

Test(value, integers) {
  EXPECT_CSV(INT, "e,007\ne,+5\ne,-9223372036854775808\ne,9223372036854775807\ne,5.0\n",
             "1 e(n: 7)\n2 e(n: 5)\n3 e(n: -9223372036854775808)\n4 e(n: 9223372036854775807)\n"
             "5 e(n: 5)\n");
  EXPECT_CSV(INT, "e,9223372036854775808", MISFIT "`n` of `e` is \"9223372036854775808\", which");
  EXPECT_CSV(INT, "e,18446744073709551617", MISFIT "`n` of `e` is \"18446744073709551617\", which");
  EXPECT_CSV(INT, "e,", MISFIT "`n` of `e` is empty, but must be an integer");
  EXPECT_CSV(INT, "e,-", MISFIT);
  EXPECT_CSV(INT, "e,1.5", MISFIT);
  EXPECT_CSV(INT, "e,5.000", MISFIT "`n` of `e` is \"5.000\", but must be an integer; write");
  EXPECT_CSV(INT, "e,1.7E+12", MISFIT);
  EXPECT_CSV("event e(n: 1..3)", "e,1\ne,3\ne,4\n",
             "1 e(n: 1)\n2 e(n: 3)\n"
             "log:3:3: error: the field `n` of `e` is \"4\", but must be an integer from 1 to 3");
}

Test(value, floats_and_decimal_commas) {
  EXPECT_CSV(FLOAT, "e,-1.5\ne,25e-2\n", "1 e(x: -1.5)\n2 e(x: 0.25)\n");
  EXPECT_CSV(FLOAT, "e,1e999", MISFIT "`x` of `e` is \"1e999\", which does not fit");
  EXPECT_CSV(FLOAT, "e,1,5", "log:1:5: error: the row has more cells");
  EXPECT_CSV(FLOAT, "e;1,5",
             MISFIT "`x` of `e` is \"1,5\", but must be a number; write numbers with no marks "
                    "between thousands, and pass --decimal-comma");
  EXPECT_CSV(FLOAT, "e;1,5", "1 e(x: 1.5)\n", .has_decimal_comma = true);
  EXPECT_CSV(FLOAT, "e;1.500", MISFIT, .has_decimal_comma = true);
  EXPECT_CSV(SECONDS, "e;1,5", "1 e(t: 1) @1500000000\n", .has_decimal_comma = true);
}

Test(value, words) {
  EXPECT_CSV("enum Mode { read, write }\nevent e(m: Mode, b: bool, raw: bytes)",
             "e,write,TRUE,x\ne,read,0,\ne,Read,no,\n",
             "1 e(m: write, b: true, raw: \"x\")\n2 e(m: read, b: false, raw: \"\")\n"
             "log:3:3: error: the field `m` of `e` is \"Read\", but must be one of read, write");
  EXPECT_CSV("event e(l: list<int>)", "e,1",
             MISFIT "`l` of `e` is \"1\", but must be a JSON array, so its log must be JSON Lines");
}

Test(value, times_with_a_unit) {
  EXPECT_CSV(MS, "e,1.7e9\n", "1 e(t: 1700000000) @1700000000000000\n");
  EXPECT_CSV(MS, "e,nan\n", MISFIT);
  EXPECT_CSV(MS, "e,12\ne,1.25\ne,-0.5\n",
             "1 e(t: 12) @12000000\n2 e(t: 1) @1250000\n3 e(t: -1) @-500000\n");
  EXPECT_JSON(SECONDS,
              "{\"event\":\"e\",\"t\":0.3}\n{\"event\":\"e\",\"t\":1700000000.123456}\n"
              "{\"event\":\"e\",\"t\":\"1970-01-01T00:01:00Z\"}\n",
              "1 e(t: 0) @300000000\n2 e(t: 1700000000) @1700000000123456000\n"
              "3 e(t: 60) @60000000000\n");
  EXPECT_CSV("event e(a: time<s>, b: time<ms>)", "e,2,1\ne,2,2001\n",
             "1 e(a: 2, b: 1) @2000000000\n2 e(a: 2, b: 2001) @2001000000\n");
}

static void expect_leap_day(const char *spelling) {
  struct text log = {0};
  vd__text_printf(&log, "e;%s", spelling);
  expect_listing(&(struct sample){.declarations = MS, .text = log.bytes},
                 "1 e(t: 1709209800250) @1709209800250500000\n");
  vd__text_free(&log);
}

Test(value, dates) {
  expect_leap_day("2024-02-29T12:30:00.2505Z");
  expect_leap_day("2024-02-29 12:30:00,250500000999");
  expect_leap_day("2024-02-29t18:00:00.2505+05:30");
  expect_leap_day("2024-02-29 04:30:00.2505 -0800");
  expect_leap_day("2024-03-01T01:30:00.2505+13");
  expect_leap_day("20240229T123000.2505Z");
  expect_leap_day("2024-02-29 12:30:00.2505 UTC");
  EXPECT_CSV(SECONDS, "e,2000-03-01\ne,1969-12-31T23:59\n",
             "1 e(t: 951868800) @951868800000000000\n2 e(t: -60) @-60000000000\n");
  EXPECT_CSV(MS, "e,2023-02-29", MISFIT);
  EXPECT_CSV(MS, "e,2100-02-29", MISFIT);
  EXPECT_CSV(MS, "e,2024-01-01T25:00:00", MISFIT);
  EXPECT_CSV(MS, "e,2024-01-01 10:00 CET", MISFIT);
  EXPECT_CSV(MS, "e,01/02/2024",
             MISFIT "`t` of `e` is \"01/02/2024\", but must be a number or an ISO");
}

Test(value, times_that_the_clock_cannot_hold) {
  EXPECT_CSV(SECONDS, "e,1706564491237", MISFIT "`t` of `e` is \"1706564491237\", which overflows");
  EXPECT_CSV(SECONDS, "e,9223372036.9", MISFIT "`t` of `e` is \"9223372036.9\", which overflows");
  EXPECT_CSV(MS, "e,9999-12-31", MISFIT "`t` of `e` is \"9999-12-31\", which overflows");
  EXPECT_JSON(MS, "{\"event\":\"e\",\"t\":1e300}",
              "log:1:18: error: the field `t` of `e` is 1e+300, which");
}

Test(value, ticks) {
  EXPECT_CSV("event e(t: time)", "e,7\ne,2024-01-01\n",
             "1 e(t: 7) @7\nlog:2:3: error: the field `t` of `e` is \"2024-01-01\", but must be an "
             "integer; for dates and fractions, give the field a unit, as `time<ms>`");
  EXPECT_CSV("event e(t: time)", "e,7.5", MISFIT);
}

Test(value, sorting_is_stable_and_keeps_the_lines) {
  EXPECT_CSV("event a(n: int, s: string)\nevent b(s: string, n: int)", "a,2,x\nb,y,-1\nc\na,-1,z\n",
             "2 b(s: \"y\", n: -1)\n4 a(n: -1, s: \"z\")\n1 a(n: 2, s: \"x\")\nskipped 1\n",
             .sort_by = "n");
  EXPECT_CSV(FILES, "close,b\nclose,a\n", "2 close(file: \"a\")\n1 close(file: \"b\")\n",
             .sort_by = "file");
  EXPECT_CSV(FLOAT, "e,0.5\ne,-2.5\n", "2 e(x: -2.5)\n1 e(x: 0.5)\n", .sort_by = "x");
  EXPECT_CSV("event a(t: time<s>, u: time<s>)\nevent b(t: time<ms>)", "a,1.7,9\nb,1500\n",
             "2 b(t: 1500) @1500000000\n1 a(t: 1, u: 9) @9000000000\n", .sort_by = "t");
}

Test(value, sorting_needs_the_field) {
  EXPECT_CSV(FILES, "open,a,r\nclose,a\n", "log:2:1: error: `close` is declared without the field",
             .sort_by = "mode");
  EXPECT_CSV(FILES, "", "vedette: --sort-by time: no event", .sort_by = "time");
  EXPECT_CSV("event a(n: int)\nevent b(n: string)", "", "vedette: --sort-by n: the events give",
             .sort_by = "n");
}
