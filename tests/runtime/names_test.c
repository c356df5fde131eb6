/* Names are paths, which depend only on each parent's own history. */
#include <string.h>

#include "puppet.h"

static const char *path_of(vd_ctx *cx, Puppet_ref puppet) {
  static _Thread_local char path[64];
  const int length = vd_path(cx, puppet.any, path, sizeof path);
  return length < 0 ? vd_error_name(length) : path;
}

static void have_children(vd_ctx *cx, Puppet *self, int64_t value) {
  record("%s", path_of(cx, spawn(cx, NULL, NULL)));
  record("%s", path_of(cx, spawn(cx, "alice", NULL)));
  FAILS(Puppet_spawn(cx, "alice", NULL, 0, NULL), VD_EEXIST);
  record("%s", path_of(cx, spawn(cx, NULL, NULL)));
}

Test(names, unnamed_children_are_numbered_by_their_own_parent) {
  vd_ctx *host = start(2);
  run_now(host, spawn(host, "bank", NULL), have_children, 0);
  run_now(host, spawn(host, NULL, NULL), have_children, 0);
  finish(host);
  cr_assert_str_eq(journal(), "/bank/#1, /bank/alice, /bank/#2, /#1/#1, /#1/alice, /#1/#2");
}

Test(names, a_name_is_free_once_its_holder_is_asked_to_stop) {
  vd_ctx *host = start(2);
  const Puppet_ref first = spawn(host, "name", block);
  await_entry("blocked");
  OK(vd_stop(host, first.any));
  const Puppet_ref second = spawn(host, "name", NULL);
  cr_assert_not(vd_ref_equal(first.any, second.any));
  unblock();
  while (strcmp(path_of(host, first), "VD_EDEAD") != 0)
    sleep_for(VD_MILLISECONDS(1));
  FAILS(Puppet_spawn(host, "name", NULL, 0, NULL), VD_EEXIST);
  cr_assert_str_eq(path_of(host, second), "/name");
  finish(host);
}

Test(names, a_name_that_would_confuse_a_path_is_refused) {
  vd_ctx *host = start(1);
  char longest[257] = {0};
  memset(longest, 'x', 256);
  const char *const names[] = {"", "a/b", "#1", longest};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    FAILS(Puppet_spawn(host, names[i], NULL, 0, NULL), VD_EINVAL);
  OK(Puppet_spawn(host, longest + 1, NULL, 0, NULL));
  cr_assert_str_eq(path_of(host, spawn(host, NULL, NULL)), "/#1");
  finish(host);
}

static void try_short_buffers(vd_ctx *cx, Puppet *self, int64_t value) {
  const Puppet_ref child = spawn(cx, "cd", NULL);
  cr_assert_eq(vd_path(cx, child.any, NULL, 0), 6);
  for (size_t size = 1; size <= 7; size++) {
    char path[7];
    cr_assert_eq(vd_path(cx, child.any, path, size), 6);
    record("%s", path);
  }
}

Test(names, a_path_is_cut_as_snprintf_cuts) {
  vd_ctx *host = start(1);
  record("start");
  spawn(host, "ab", try_short_buffers);
  finish(host);
  cr_assert_str_eq(journal(), "start, , /, /a, /ab, /ab/, /ab/c, /ab/cd");
}

static void descend(vd_ctx *cx, Puppet *self, int64_t depth) {
  if (depth == 0)
    record("%d", vd_path(cx, vd_self(cx), NULL, 0));
  else if (Puppet_spawn(cx, NULL, descend, depth - 1, NULL) != 0)
    record("no child");
}

Test(names, depth_costs_no_stack_to_name_or_to_stop) {
  vd_ctx *host = start(2);
  OK(Puppet_spawn(host, NULL, descend, 299999, NULL));
  finish(host);
  cr_assert_str_eq(journal(), "900000");
}
