/* Headers and titles in CSV. */
#include "tests/logs/support.h"

#define OPEN "open(file: \"a\", mode: \"r\")\n"
#define CLOSE "close(file: \"a\")\n"
#define READING "event reading(at: int, value: int)\n"
#define VALUES "reading(at: 1, value: 2)\n"

Test(header, is_no_event) {
  EXPECT_CSV(FILES, "event,file,mode\nopen,a,r\nclose,a,\nclose,a\n",
             "2 " OPEN "3 " CLOSE "4 " CLOSE);
  EXPECT_CSV(FILES, "Files, May\n\nEvent;Arg 1;Arg 2\nopen;a;r\n", "4 " OPEN);
  EXPECT_CSV(FILES, "event,file\nclose,a\nevent,file\nclose,a\n", "2 " CLOSE "4 " CLOSE);
}

Test(header, names_the_columns) {
  EXPECT_CSV(FILES, "event,mode,host,file\nopen,r,h,a\nclose,,h,a\n", "2 " OPEN "3 " CLOSE);
  EXPECT_CSV(FILES, "Mode,File,Event\nr,a,open\n", "2 " OPEN);
  EXPECT_CSV(FILES, "type,mode,file\nopen,r,a\n", "2 " OPEN);
  EXPECT_CSV(FILES, "# event,mode,file\nopen,r,a\n", "2 " OPEN);
  EXPECT_CSV("event e(user_id: int, n: int)", "event,N,User ID\ne,1,2\n",
             "2 e(user_id: 2, n: 1)\n");
}

Test(header, that_does_not_fit_is_an_error) {
  EXPECT_CSV(FILES, "event,how,file\nclose,,a\nopen,r,a\n",
             "2 " CLOSE "log:3:1: error: the header has no column for the field `mode`");
  EXPECT_CSV(FILES, "event,file,file\n", "log:1:12: error: the header has two columns");
  EXPECT_CSV(FILES, "event,mode,file\nclose,a,\n", "log:2:7: error: the header gives this column");
  EXPECT_CSV(FILES, "event,file,mode\nopen,a,r,x\n", "log:2:10: error: the row has more cells");
  EXPECT_CSV(FILES, "event,file,mode\nevent,mode,file\n", "log:2:1: error: this header differs");
  EXPECT_CSV(FILES, "close,a\nevent,mode,file\n", "1 " CLOSE "log:2:1: error: this header differs");
}

Test(header, that_starts_with_an_events_name) {
  EXPECT_CSV(READING, "reading,value,at\nreading,2,1\n", "2 " VALUES);
  EXPECT_CSV("event event(a: string)", "event,a\nevent,b\n", "2 event(a: \"b\")\n");
  EXPECT_CSV(FILES, "close,file\nclose,a\n", "log:1:1: error: this may be a header or a record");
  EXPECT_CSV(FILES, "close,file\nclose,a\n", "2 " CLOSE, .header = HEADER_PRESENT);
  EXPECT_CSV(FILES, "close,file\n", "1 close(file: \"file\")\n", .header = HEADER_ABSENT);
}

Test(header, with_one_event) {
  EXPECT_CSV(READING, "1, 2\n", "1 " VALUES, .event = "reading");
  EXPECT_CSV(READING, "value;host;at\n2;h;1\n", "2 " VALUES, .event = "reading");
  EXPECT_CSV(READING, "Readings, May\n;\nat;value\n1;2\n", "4 " VALUES, .event = "reading");
  EXPECT_CSV(READING, "t,v\n1,2\n", "2 " VALUES, .event = "reading", .header = HEADER_PRESENT);
  EXPECT_CSV(READING, "event,at,value\nreading,1,2\n", "2 " VALUES, .event = "reading");
  EXPECT_CSV(FILES, "mode,file\nr,a\n", "2 " OPEN, .event = "open");
  EXPECT_CSV(READING, "time,value\n1,2\n", "2 " VALUES, .event = "reading");
}

Test(header, with_one_event_no_record_is_taken_for_a_title) {
  EXPECT_CSV(READING, "1,x\n1,2\n", "log:1:3: error: the field `value`", .event = "reading");
  EXPECT_CSV(READING, "1\n", "log:1:2: error: the row ends", .event = "reading");
  EXPECT_CSV(READING, "t,v\n1,2\n", "log:1:1: error: the field `at`", .event = "reading");
  EXPECT_CSV(READING, "event,at,value\nother,1,2\n", "log:2:1: error: --event makes this",
             .event = "reading");
  EXPECT_CSV(READING, "", "vedette: --event read: no such event is declared, only `reading`",
             .event = "read");
}

Test(header, is_in_a_comment_only_beyond_doubt) {
  EXPECT_CSV(FILES, "# open,mode,file\nopen,a,r\n", "2 " OPEN);
  EXPECT_CSV(FILES, "# fields: file, mode\nopen,a,r\n", "2 " OPEN);
  EXPECT_CSV(READING, "# value,at\n2,1\n", "2 " VALUES, .event = "reading");
  EXPECT_CSV(READING, "# value, in volts\n1,2\n", "2 " VALUES, .event = "reading");
  EXPECT_CSV(FILES, "# event,file,mode\nclose,a\n# event,mode,file\n",
             "2 close(file: \"a\")\nlog:3:1: error: this header differs");
}

Test(header, that_comes_second_is_never_a_record) {
  EXPECT_CSV(FILES, "file,mode\na,r\nMode,File\n", "2 " OPEN "log:3:1: error: this header differs",
             .event = "open");
  EXPECT_CSV(FILES, "a,r\nmode,file\n", "1 " OPEN "log:2:1: error: this header differs",
             .event = "open");
  EXPECT_CSV(FILES, "x,y\ny,x\n", "log:2:1: error: this header differs", .event = "open",
             .header = HEADER_PRESENT);
  EXPECT_CSV(FILES, "open,a,r\ntype,mode,file\n", "1 " OPEN "log:2:1: error: this header differs");
  EXPECT_CSV(FILES, "open,a,r\ntype,mode,file\n", "1 " OPEN "skipped 1\n", .header = HEADER_ABSENT);
  EXPECT_CSV(FILES, "a\nfile\n", "1 " CLOSE "2 close(file: \"file\")\n", .event = "close");
}

Test(header, takes_more_than_a_value_spelled_like_a_field) {
  EXPECT_CSV(FILES, "a,mode\n", "1 open(file: \"a\", mode: \"mode\")\n", .event = "open");
  EXPECT_CSV(FILES, "boot,1\nconfig,mode,fast\nopen,a,r\n", "3 " OPEN "skipped 2\n");
  EXPECT_CSV(FILES, "boot,1\nlog,info,file\nopen,a,r\n", "3 " OPEN "skipped 2\n");
}

Test(header, may_have_a_quoted_title) {
  EXPECT_CSV(FILES, "\"Export, March\";;\n\"event\";\"file\";\"mode\"\nopen;a;r\n", "3 " OPEN);
}

Test(header, has_the_column_that_name_from_asks_for) {
  EXPECT_CSV(FILES, "Files\nat,Type,event,file,mode\n1,open,x,a,r\n", "3 " OPEN,
             .name_from = "type");
  EXPECT_CSV(FILES, "event,file\nclose,a\n", "skipped 1\nlog:2:1: error: no header up to here",
             .name_from = "type");
  EXPECT_CSV(FILES, "event,file\n", "log:1:1: error: no header up to here", .name_from = "type",
             .header = HEADER_PRESENT);
}

#define PAY "event pay(user: string, amount: int)"

Test(header, a_comment_that_names_the_fields_is_the_header_unless_one_follows) {
  EXPECT_CSV(FILES, "#op,mode,file\nopen,r,a\n", "2 open(file: \"a\", mode: \"r\")\n");
  EXPECT_CSV(FILES, "# open, mode, file\nopen,a,r\n", "2 open(file: \"a\", mode: \"r\")\n");
  EXPECT_CSV(FILES, "# columns: time, event, file, mode\ntime,event,mode,file\n1,open,r,a\n",
             "3 open(file: \"a\", mode: \"r\")\n");
  EXPECT_CSV(PAY, "# user,amount\namount,user\n5,ann\n", "3 pay(user: \"ann\", amount: 5)\n",
             .event = "pay");
  EXPECT_CSV(FILES, "event,file,mode\n#event,mode,file\nopen,r,a\n",
             "log:2:1: error: this header differs");
}

Test(header, the_option_never_takes_a_record_below_a_comment_of_cells) {
  EXPECT_CSV(FILES, "#op,a,b\nopen,a,r\n", "log:2:1: error: --header may mean this row",
             .header = HEADER_PRESENT);
  EXPECT_CSV(PAY, "# name,amt\nann,-5\n", "log:2:1: error: --header may mean this row",
             .event = "pay", .header = HEADER_PRESENT);
  EXPECT_CSV(PAY, "# by foo, today\nname,amt\nann,5\n", "3 pay(user: \"ann\", amount: 5)\n",
             .event = "pay", .header = HEADER_PRESENT);
}

Test(header, leading_prose_is_a_comment_at_any_width_and_with_any_quote) {
  EXPECT_CSV(PAY, "# by foo, 2024\nuser,amount\nann,5\n", "3 pay(user: \"ann\", amount: 5)\n",
             .event = "pay");
  EXPECT_CSV(FILES, "# note, \"x\nclose,a\nclose,\"\"\n",
             "2 close(file: \"a\")\n3 close(file: \"\")\n");
}
