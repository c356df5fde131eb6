/* Files: reading them as people save them, and importing. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/lang/support.h"

static char directory[] = "/tmp/vedette-import-XXXXXX";

static void enter_directory(void) {
  cr_assert(mkdtemp(directory));
  cr_assert_eq(chdir(directory), 0);
  cr_assert_eq(mkdir("sub", 0700), 0);
}

static int remove_entry(const char *path, const struct stat *status, int flag, struct FTW *walk) {
  (void)status, (void)flag, (void)walk;
  return remove(path);
}

static void remove_directory(void) {
  nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

TestSuite(import, .init = enter_directory, .fini = remove_directory);

static void write_bytes(const char *path, const char *bytes, size_t length) {
  FILE *file = fopen(path, "w");
  cr_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

static void write_file(const char *path, const char *text) {
  write_bytes(path, text, strlen(text));
}

static const char *load_error(const char *path) {
  struct text error = {0};
  vd__unit_free(vd__unit_load(path, NULL, &error));
  const char *text = format("%s", vd__text_string(&error));
  vd__text_free(&error);
  return text;
}

static const char *first_line(const char *text) {
  return format("%.*s", (int)strcspn(text, "\n"), text);
}

Test(import, a_file_is_loaded_once_and_before_its_importers) {
  write_file("base.vd", "const N = 2; actor Base { m() }; spec B for Base {}");
  write_file("sub/middle.vd", "import \"../base.vd\"\nrecord R { n: 0..N, b: Base }");
  write_file("top.vd", "actor Top(r: R); spec T {}\n"
                       "import \"sub/middle.vd\"; import \"./base.vd\"; import \"base.vd\"");
  struct text text = {0};
  struct unit *unit = vd__unit_load("top.vd", NULL, &text);
  cr_assert(unit, "%s", vd__text_string(&text));
  cr_assert_eq(unit->file_count, 3);
  EXPECT_TEXT(unit->files[0]->source->name, "sub/../base.vd");
  cr_assert_eq(unit->files[2]->import_count, 2);
  cr_expect_eq(unit->files[2]->imports[0], unit->files[1]);
  cr_expect_eq(unit->files[2]->imports[1], unit->files[0]);
  cr_assert_eq(unit->spec_count, 2);
  EXPECT_TEXT(unit->specs[0].name, "B");
  for (size_t i = 0; i < unit->file_count; i++) {
    vd__schema_print(&text, unit->schema, unit->files[i]->source);
    vd__text_add(&text, "|");
  }
  EXPECT_TEXT(
      vd__text_string(&text),
      "actor Base {\n  m()\n}\n|record R {\n  n: 0..2\n  b: Base\n}\n|actor Top(r: R) {\n}\n|");
  vd__text_free(&text);
  vd__unit_free(unit);
}

Test(import, a_file_cannot_use_what_only_a_sibling_imports) {
  static const char *const uses[][2] = {
      {"actor B(all: list<R>)", "R"},
      {"actor B is I", "I"},
      {"actor B(n: 0..N)", "N"},
      {"spec S for A {}", "A"},
      {"spec S { var e = X }", "E"},
      {"spec S { var e = E.X }", "E"},
      {"spec S { var r = R(1) }", "R"},
      {"spec S { on react a.m() {} }", "A"},
      {"spec S { state Waiting pending within T {} }", "T"},
  };
  write_file("giver.vd", "const N = 1; const T = 1s; enum E { X }; record R { n: int }\n"
                         "interface I { ping() }; actor A { m() }");
  write_file("between.vd", "import \"giver.vd\"");
  write_file("top.vd", "import \"giver.vd\"; import \"needy.vd\"");
  for (size_t i = 0; i < COUNT_OF(uses); i++) {
    write_file("needy.vd", uses[i][0]);
    const char *error = load_error("top.vd");
    const char *cause =
        format("this file uses `%s` without importing it: it is declared at giver.vd:", uses[i][1]);
    cr_expect(strstr(error, "needy.vd:1:") == error && strstr(error, cause), "%s", error);
    write_file("needy.vd", format("import \"between.vd\"; %s", uses[i][0]));
    EXPECT_TEXT(load_error("top.vd"), "");
  }
}

Test(import, cycles_and_long_chains_are_refused) {
  write_file("a.vd", "import \"b.vd\"");
  write_file("b.vd", "import \"a.vd\"");
  EXPECT_TEXT(first_line(load_error("a.vd")),
              "b.vd:1:8: error: cannot import \"a.vd\": the imports form a cycle");
  for (int i = 0; i < 70; i++)
    write_file(format("%d.vd", i), format("import \"%d.vd\"", i + 1));
  EXPECT_TEXT(first_line(load_error("0.vd")),
              "64.vd:1:8: error: imports are nested more than 64 deep");
}

Test(import, too_many_files_are_refused) {
  for (int i = 0; i < 1024; i++)
    write_file(format("%d.vd", i), "");
  write_file("all.vd", numbered("import \"%zu.vd\"\n", 1024));
  EXPECT_TEXT(first_line(load_error("all.vd")),
              "all.vd:1024:8: error: a unit has at most 1024 files");
}

Test(import, what_is_no_source_file_says_what_it_is) {
  EXPECT_TEXT(load_error("none.vd"), "none.vd: error: No such file or directory\n");
  EXPECT_TEXT(load_error("sub"), "sub: error: this is a directory, not a .vd file\n");
  write_bytes("wide.vd",
              "\xFF\xFE"
              "a\0",
              4);
  EXPECT_TEXT(load_error("wide.vd"), "wide.vd: error: the file is in UTF-16: save it as UTF-8\n");
  write_bytes("binary", "\177ELF\0", 5);
  EXPECT_TEXT(load_error("binary"), "binary: error: the file holds NUL bytes, so it is binary or "
                                    "UTF-16, and not text in UTF-8\n");
  write_file("a.vd", "\nimport \"none.vd\"");
  EXPECT_TEXT(first_line(load_error("a.vd")),
              "a.vd:2:8: error: cannot import \"none.vd\": No such file or directory");
}

Test(import, what_cannot_be_imported_is_refused_at_the_import) {
  static const char *const cases[][2] = {
      {"a.vd", "the imports form a cycle"},
      {"link.vd", "the imports form a cycle"},
      {"loop.vd", "Too many levels of symbolic links"},
      {"sub", "this is a directory, not a .vd file"},
      {"pipe.vd", "this is not a regular file"},
      {"huge.vd", "the file is larger than 4 MiB"},
  };
  cr_assert(symlink("a.vd", "link.vd") == 0 && symlink("loop.vd", "loop.vd") == 0);
  cr_assert_eq(mkfifo("pipe.vd", 0600), 0);
  write_file("huge.vd", repeat("                ", (4 << 20) / 16 + 1));
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_file("a.vd", format("import \"%s\"", cases[i][0]));
    EXPECT_TEXT(first_line(load_error("a.vd")),
                format("a.vd:1:8: error: cannot import \"%s\": %s", cases[i][0], cases[i][1]));
  }
}

/* There are 2^30 ways to the last. */
Test(import, a_chain_of_diamonds_is_loaded_in_linear_time) {
  for (int i = 0; i < 60; i++)
    write_file(format("%d.vd", i), format("import \"%d.vd\"; import \"%d.vd\"; const C%d = C60",
                                          i / 2 * 2 + 2, i / 2 * 2 + 3, i));
  write_file("60.vd", "const C60 = 1");
  write_file("61.vd", "");
  EXPECT_TEXT(load_error("0.vd"), "");
}

Test(import, a_byte_order_mark_and_crlf_change_nothing) {
  write_file("a.vd", "actor A { // one\n  m(x: Nope)\n}\n");
  const char *clean = load_error("a.vd");
  write_file("a.vd", "\xEF\xBB\xBF"
                     "actor A { // one\r\n  m(x: Nope)\r\n}\r\n");
  EXPECT_TEXT(load_error("a.vd"), clean);
}
