/* Published names. */
#include <string.h>

#include "rehearsal.h"

static void expect_holder(const char *name, Puppet_ref holder) {
  Puppet_ref found;
  OK(Puppet_lookup(host, name, &found));
  cr_assert(vd_ref_equal(found.any, holder.any));
}

static void expect_nobody(const char *name) {
  vd_ref found;
  FAILS(vd_lookup(host, name, &found), VD_ENOENT);
  cr_assert(vd_ref_is_null(found));
}

Test(registry, an_actor_may_have_several_names_and_a_name_one_actor) {
  begin();
  const Puppet_ref a = spawn(host, "a", NULL);
  const Puppet_ref b = spawn(host, "b", NULL);
  expect_nobody("/a");
  OK(vd_publish(host, a.any, NULL));
  OK(vd_publish(host, a.any, "service"));
  OK(vd_publish(host, a.any, "service"));
  FAILS(vd_publish(host, b.any, "service"), VD_EEXIST);
  expect_holder("service", a);
  OK(vd_unpublish(host, "service"));
  FAILS(vd_unpublish(host, "service"), VD_ENOENT);
  OK(vd_publish(host, b.any, "service"));
  expect_holder("service", b);
  expect_holder("/a", a);
  FAILS(Narrow_lookup(host, "/a", &(Narrow_ref){0}), VD_EREFUSED);
  end();
}

Test(registry, asking_an_actor_to_stop_frees_its_names_and_its_end_spares_the_next_holder) {
  begin();
  const Puppet_ref old = spawn(host, NULL, NULL);
  const Puppet_ref next = spawn(host, NULL, NULL);
  OK(vd_publish(host, old.any, "service"));
  OK(vd_stop(host, old.any));
  expect_nobody("service");
  FAILS(vd_publish(host, old.any, "other"), VD_EDEAD);
  OK(vd_publish(host, next.any, "service"));
  OK(vd_join(host, old.any, 0));
  FAILS(vd_publish(host, old.any, NULL), VD_EDEAD);
  expect_holder("service", next);
  end();
}

Test(registry, a_name_outlasts_a_restart_and_its_back_off) {
  begin();
  const Puppet_ref puppet =
      spawn_under((vd_policy){.on_failure = VD_RESTART, .backoff = VD_SECONDS(1)}, "a");
  OK(vd_publish(host, puppet.any, "service"));
  run(host, puppet, break_down, 0);
  EXPECT("init /a, fini /a");
  expect_holder("service", puppet);
  FAILS(Puppet_spawn(host, "a", NULL, 0, NULL), VD_EEXIST);
  EXPECT_AFTER(VD_SECONDS(1), "init /a");
  expect_holder("service", puppet);
  end();
}

Test(registry, a_name_has_1_to_4096_bytes) {
  begin();
  const Puppet_ref puppet = spawn(host, NULL, NULL);
  char name[4098] = {0};
  FAILS(vd_publish(host, puppet.any, name), VD_EINVAL);
  memset(name, 'x', 4096);
  OK(vd_publish(host, puppet.any, name));
  expect_holder(name, puppet);
  name[4096] = 'x';
  FAILS(vd_publish(host, puppet.any, name), VD_EINVAL);
  FAILS(vd_publish(host, (vd_ref){0}, "service"), VD_EINVAL);
  FAILS(vd_lookup(host, NULL, &(vd_ref){0}), VD_EINVAL);
  end();
}
