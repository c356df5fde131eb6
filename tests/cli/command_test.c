/* The command's frame, and `vedette lint`. */
#include <criterion/criterion.h>

#include "tests/cli/shell.h"

TestSuite(command, .init = enter_shell, .fini = leave_shell, .timeout = 60);

Test(command, help_and_version) {
  expect_run("vedette --version", 0, "vedette " VEDETTE_VERSION "\n", NULL);
  expect_run("vedette --help", 0, "vedette lint bank.vd", NULL);
  expect_run("vedette lint --help", 0, "--json", NULL);
  expect_run("vedette gen --help | grep -e --library", 1, NULL, NULL);
}

Test(command, bad_usage) {
  expect_run("vedette", 2, NULL, "Usage: vedette");
  expect_run("vedette frobnicate", 2, NULL, "unknown command `frobnicate`");
  expect_run("vedette --frobnicate", 2, NULL, "unknown option");
  expect_run("vedette lint --frobnicate shop.vd", 2, NULL, "--frobnicate: unknown option");
  expect_run("vedette lint", 2, NULL, "Usage: vedette lint");
  expect_run("vedette gen shop.vd extra", 2, NULL, "unexpected argument `extra`");
}

Test(command, a_misspelt_word_gets_a_suggestion) {
  expect_run("vedette shwo", 2, NULL, "unknown command `shwo`: did you mean `show`?");
  expect_run("vedette version", 2, NULL, "did you mean `--version`?");
  expect_run("vedette frobnicate", 2, NULL, "`frobnicate`; try `vedette --help`");
  expect_run("vedette show --acter=/a -", 2, NULL, "unknown option: did you mean `--actor`?");
  expect_run("vedette show -json -", 2, NULL, "did you mean `--json`?");
  expect_run("vedette gen --librar shop.vd", 2, NULL, "--librar: unknown option\n");
  expect_run("vedette test --allow dedlock,cycle -- true", 2, NULL,
             "not `dedlock`: did you mean `deadlock`?");
  expect_run("vedette compare a b --by weak-simulaton", 2, NULL, "did you mean `weak-simulation`?");
  expect_run("vedette export a --to pdf", 2, NULL,
             "--to takes smv, promela, aut or fc2, and not `pdf`\n");
}

Test(command, a_second_spec_is_not_passed_over) {
  expect_run("vedette test --spec shop.vd --spec shop.vd -- true", 2, NULL, "only once");
}

#define ON_TERMINAL(settings, arguments)                                                   \
  "env TERM=xterm NO_COLOR= " settings " script -qec '" VEDETTE_COMMAND " " arguments "' " \
  "/dev/null"

Test(command, only_a_terminal_gets_colour) {
  write_text("bad.vd", "actor A { m(x: nothing) }\n");
  write_text("a.aut", "des (0,0,1)\n");
  expect_run(ON_TERMINAL("", "lint bad.vd"), 2, "16: \x1b[1;31merror\x1b[0m: there", NULL);
  expect_run(ON_TERMINAL("", "verify --allow deadlock a.aut"), 0, "\x1b[1;32mpass\x1b[0m: ", NULL);
  expect_run(ON_TERMINAL("", "verify --allow deadlock a.aut | cat"), 0, "pass: ", NULL);
  expect_run(ON_TERMINAL("NO_COLOR=1", "lint bad.vd"), 2, "16: error: there", NULL);
  expect_run(ON_TERMINAL("TERM=dumb", "lint bad.vd"), 2, "16: error: there", NULL);
}

Test(command, specs_of_a_model_need_it) {
  write_text("m.rebeca",
             "reactiveclass A(1) { statevars { int n; } msgsrv m() {} } main { A a():(); }");
  write_text("m.vd", "spec Small for A { invariant self.n < 2 }");
  expect_run("vedette lint m.vd", 2, NULL, "pass it with --model");
  expect_run("vedette draw m.vd", 2, NULL, "pass it with --model");
  expect_run("vedette draw m.vd --model m.rebeca -o -", 0, "Small", NULL);
}

Test(command, an_export_is_not_one_of_several_traces) {
  write_text("export", "{}\n");
  expect_run("vedette check shop.vd export export", 2, NULL,
             "an exported trace can only be checked");
}

Test(command, output_that_cannot_be_written_is_an_error) {
  expect_run("vedette lint shop.vd >/dev/full", 2, NULL, "cannot write to standard output");
  expect_run("vedette lint --json shop.vd >&-", 2, NULL, "cannot write to standard output");
}

Test(command, users_text_stays_text) {
  write_text("\x1b[2J\xff.vd", "");
  expect_run("vedette '\x1b[2J'", 2, NULL, "`\\x1b[2J`");
  expect_run("vedette lint '\x1b[2J\xff.vd'", 0, "\\x1b[2J\\xff.vd: ok", NULL);
  expect_run("vedette lint --json '\x1b[2J\xff.vd'", 0, "\\\\x1b[2J\\\\xff.vd", NULL);
}

Test(command, lint_goes_on_after_an_error) {
  write_text("bad.vd", "actor A {\n  m(x: nothing)\n}\n");
  expect_run("vedette lint shop.vd", 0, "shop.vd: ok: 2 actors, 1 interface, 9 messages", NULL);
  expect_run("vedette lint bad.vd shop.vd", 2, "shop.vd: ok", "bad.vd:2:8: error: ");
  expect_run("vedette lint missing.vd", 2, NULL, "missing.vd");
}

Test(command, lint_as_json) {
  const char *verdict;
  const char *error;
  int actors;
  expect_run("vedette lint --json shop.vd", 0, "", NULL);
  cr_assert_eq(json_unpack(printed_json(), "{s:s, s:[{s:i}]}", "verdict", &verdict, "files",
                           "actors", &actors),
               0);
  cr_expect_str_eq(verdict, "pass");
  cr_expect_eq(actors, 2);

  expect_run("vedette lint --json missing.vd", 2, "", "missing.vd");
  cr_expect_eq(json_unpack(printed_json(), "{s:[{s:s}] !}", "files", "error", &error), 0);
}
