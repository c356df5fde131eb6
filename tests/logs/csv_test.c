/* CSV as people save it: lines, quotes, separators, and what is not CSV at all. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/logs/support.h"
#include "tools/logs/batch.h"

#define OPEN "open(file: \"a\", mode: \"r\")\n"
#define CLOSE "close(file: \"a\")\n"
#define BOTH "1 " OPEN "2 " CLOSE

Test(csv, line_ends_and_marks) {
  EXPECT_CSV(FILES, "open,a,r\nclose,a\n", BOTH);
  EXPECT_CSV(FILES, "open,a,r\nclose,a", BOTH);
  EXPECT_CSV(FILES, "open,a,r\r\nclose,a\r\n", BOTH);
  EXPECT_CSV(FILES, "open,a,r\rclose,a\r", BOTH);
  EXPECT_CSV(FILES,
             "\xEF\xBB\xBF\"open\",a,r\n\xEF\xBB\xBF"
             "close,a\n",
             BOTH);
  EXPECT_CSV(FILES, "", "");
}

Test(csv, a_number_is_a_physical_line) {
  EXPECT_CSV(FILES, "\r\n# it's,\"odd\n,,,\r \t\nopen,a,r\n\n , ,\nclose,a\n",
             "5 " OPEN "8 " CLOSE);
  EXPECT_CSV(FILES, "open,\"a\r\n\r\n#b\",r\r\nclose,a\r\n",
             "1 open(file: \"a\\n\\n#b\", mode: \"r\")\n4 " CLOSE);
}

Test(csv, quotes_and_padding) {
  EXPECT_CSV(FILES, " open , a\t,  \"r\" \n\"close\",\"a\",,,\n", BOTH);
  EXPECT_CSV(FILES, "close,a\nopen,\" a,\"\"b\"\" \",\nclose,a\n",
             "1 " CLOSE "2 open(file: \" a,\\\"b\\\" \", mode: \"\")\n3 " CLOSE);
  EXPECT_CSV(FILES, "close,5\" disk\nclose,3\" disk\n",
             "1 close(file: \"5\\\" disk\")\n2 close(file: \"3\\\" disk\")\n");
}

Test(csv, a_stray_quote_swallows_nothing) {
  EXPECT_CSV(FILES, "close,a\nclose,\"a\nclose,b\n",
             "1 " CLOSE "log:2:7: error: this quote is never closed");
  EXPECT_CSV(FILES, "note,\"a\nclose,b\nclose,\"c\"\n", "log:1:6: error: this quote is not closed");
  EXPECT_CSV(FILES, "close,\"a\"b\nclose,\"c\"\n", "log:1:10: error: the cell goes on after");
}

Test(csv, a_quoted_cell_may_hold_any_lines) {
  EXPECT_CSV(FILES, "a,\"b\nc, d\"\n", "1 open(file: \"a\", mode: \"b\\nc, d\")\n",
             .event = "open");
  EXPECT_CSV(FILES, "close,\"a\nclose\"\n", "1 close(file: \"a\\nclose\")\n");
}

Test(csv, a_name_out_of_its_column_is_an_error) {
  EXPECT_CSV(FILES, "host,file,mode,event\nw,b,c.txt,r,close\n",
             "log:2:13: error: a declared event's name is out");
  EXPECT_CSV(FILES, "file,mode,event\nb.txt,close\n",
             "log:2:7: error: a declared event's name is out");
  EXPECT_CSV(FILES, "file;mode;event\nb.txt,, close\n",
             "log:2:1: error: a declared event's name is out");
  EXPECT_CSV(FILES, "at,event,file,mode\n1,sync,close\n2,sync,a,close,b\n(2 rows)\n",
             "skipped 3\n");
}

Test(csv, separators) {
  EXPECT_CSV(FILES, "open;a;r\nclose;a\n", BOTH);
  EXPECT_CSV(FILES, "open\ta\tr\nclose\ta\t\n", BOTH);
  EXPECT_CSV(FILES, "\"open\"|\"a\"|\"r\"\nclose | a\n", BOTH);
  EXPECT_CSV(FILES, "open:a:r\nclose:a\n", BOTH, .separator = ':');
  EXPECT_LOG(FILES, "a,b\tr\n", "1 open(file: \"a,b\", mode: \"r\")\n", .format = LOG_TSV,
             .event = "open");
  EXPECT_CSV(FILES, "sep=:\nopen:a:r\n", "2 " OPEN);
  EXPECT_CSV(FILES, "close;a,b\nclose;c|d\n", "1 close(file: \"a,b\")\n2 close(file: \"c|d\")\n");
  EXPECT_CSV(FILES, "Files, as of May\nclose;a\n", "2 " CLOSE "skipped 1\n");
  EXPECT_CSV("event tick()\n" FILES, "tick\nclose;a\n", "1 tick()\n2 " CLOSE);
}

Test(csv, a_doubtful_separator_is_an_error) {
  EXPECT_CSV(FILES, "close,a\nclose;a\n", "1 " CLOSE "log:2:1: error: a declared event's name is");
  EXPECT_CSV(FILES, "\"close,a\"\n", "log:1:1: error: a declared event's name is");
  EXPECT_CSV(FILES, "a;b,c\n", "log:1:1: error: more than one separator", .event = "open");
  EXPECT_CSV(FILES, "a;b,c\n", "1 open(file: \"a\", mode: \"b,c\")\n", .event = "open",
             .separator = ';');
}

Test(csv, too_few_and_too_many_cells) {
  EXPECT_CSV(FILES, "open,a\n",
             "log:1:7: error: the row ends before the field `mode` of `open`\n"
             "    1 | open,a\n"
             "      |       ^\n");
  EXPECT_CSV(FILES, "close,a,, \"b\"\n", "log:1:11: error: the row has more cells than `close`");
  EXPECT_CSV(FILES, "other,1,2,3\nOpen,a\nclose,a\n", "3 " CLOSE "skipped 2\n");
}

Test(csv, a_hash_is_data_where_it_can_be) {
  EXPECT_CSV(FILES, "#a\n", "1 close(file: \"#a\")\n", .event = "close");
  EXPECT_CSV("event n(n: int)", "# a note\n7\n", "2 n(n: 7)\n", .event = "n");
  EXPECT_CSV(FILES, "id,event,file\n# a note, on close, in prose\n#end\n#N/A,close,a\n",
             "4 " CLOSE);
  EXPECT_CSV(FILES, "id,event,file\n#1,close,\"a\nb\"\n", "2 close(file: \"a\\nb\")\n");
  EXPECT_CSV(FILES, "id,event,file\n#1,close\n", "log:2:9: error: the row ends");
  EXPECT_CSV("event n(n: int)", "7\n#N/A\n", "1 n(n: 7)\nlog:2:1: error: the field", .event = "n");
  EXPECT_CSV("event n(n: int)", "#N/A\n7\n", "log:1:1: error: the field", .event = "n");
  EXPECT_CSV("event n(n: int) as \"#n\"", "# a note\n#n,7\n#m,8\n", "2 n(n: 7)\n");
}

Test(csv, what_is_not_text) {
  EXPECT_CSV(FILES, "\xFF\xFEo\0p\0", "log: error: cannot read the log: it is UTF-16");
  EXPECT_CSV(FILES, "\x1F\x8B\x08\0\n", "log: error: cannot read the log: it is compressed");
  EXPECT_CSV(FILES, "close,a\nclose,a\0b\n", "1 " CLOSE "log:2:8: error: a log is UTF-8 text");
  EXPECT_CSV(FILES, "close,\"a\n\0\"\n", "log:2:1: error: a log is UTF-8 text");
  EXPECT_CSV(FILES, "{\"event\": \"close\", \"file\": \"a\"}\n", "log:1:1: error: this is JSON");
}

Test(csv, users_text_stays_text) {
  EXPECT_CSV("event n(n: int)", "n,\x1b[2J\xff\n",
             "log:1:3: error: the field `n` of `n` is \"\\x1b[2J\\xff\", but must be an integer\n"
             "    1 | n,\\x1b[2J\\xff\n"
             "      |   ^~~~~~~~~~~\n");
}

static void list_text(struct text *out, const char *text, char separator) {
  FILE *file = tmpfile();
  cr_assert(file && fputs(text, file) >= 0 && fflush(file) == 0);
  rewind(file);
  const struct sample sample = {.declarations =
                                    "event e(a: string, b: string, c: string, d: string)",
                                .options = {.format = LOG_CSV, .separator = separator}};
  list_log(out, fileno(file), &sample);
  fclose(file);
}

/* A quote anywhere in a line has libcsv split it. */
Test(csv, a_line_splits_alike_with_and_without_a_quote) {
  static const char characters[] = "ab \t,;'\\";
  unsigned seed = 1;
  for (const char *separator = ",;\t"; *separator; separator++) {
    struct text logs[2] = {0};
    struct text listings[2] = {0};
    for (int line = 0; line < 500; line++) {
      struct text cells = {0};
      for (int cell = 0; cell < 4; cell++) {
        vd__text_append(&cells, separator, 1);
        for (int length = rand_r(&seed) % 6; length > 0; length--) {
          const char *character = &characters[(size_t)rand_r(&seed) % strlen(characters)];
          vd__text_append(&cells, character, *character != *separator);
        }
      }
      vd__text_printf(&logs[0], "e%s\n", vd__text_string(&cells));
      vd__text_printf(&logs[1], "\"e\"%s\n", vd__text_string(&cells));
      vd__text_free(&cells);
    }
    for (size_t i = 0; i < 2; i++)
      list_text(&listings[i], vd__text_string(&logs[i]), *separator);
    cr_expect(strstr(vd__text_string(&listings[0]), "\n500 e("));
    cr_expect_str_eq(vd__text_string(&listings[0]), vd__text_string(&listings[1]));
    for (size_t i = 0; i < 2; i++) {
      vd__text_free(&logs[i]);
      vd__text_free(&listings[i]);
    }
  }
}

Test(csv, an_error_has_its_line_past_32_bits) {
  char text[] = "a\nb\n";
  struct batch batch = {
      .log_name = "log", .text = {.items = text, .count = 4}, .first_line = UINT64_C(5000000000)};
  batch_fail(&batch, text + 2, 1, "bad");
  cr_expect_not_null(
      strstr(vd__text_string(&batch.error), "log:5000000001:1: error: bad\n5000000001 | b"));
  vd__text_free(&batch.error);
}
