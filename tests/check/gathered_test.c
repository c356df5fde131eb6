/* Letters whose emit no spec sees are gathered and bundled, and their turns are still checked. */
#include <criterion/criterion.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "jar.vd.h"

enum { COINS = 1000 };

static atomic_long taken;
static struct text heard;

struct Jar {
  int64_t room;
};
VD_CLASS(Jar);

void Jar_init(vd_ctx *cx, Jar *self, int64_t room) {
  self->room = room;
}

void Jar_on_add(vd_ctx *cx, Jar *self, int64_t coin) {
  taken++;
  if (--self->room == 0)
    cr_assert_eq(vd_stop(cx, vd_self(cx)), 0);
}

struct Urn {};
VD_CLASS(Urn);

void Urn_on_add(vd_ctx *cx, Urn *self, int64_t coin) {}

struct Feeder {
  int64_t jars;
};
VD_CLASS(Feeder);

void Feeder_init(vd_ctx *cx, Feeder *self, int64_t jars) {
  self->jars = jars;
  cr_assert_eq(Feeder_send_pour(cx, Feeder_self(cx)), 0);
}

/* The first jar has room for as many coins as there are jars, and each later one for one less. */
void Feeder_on_pour(vd_ctx *cx, Feeder *self) {
  Jar_ref jar;
  cr_assert_eq(Jar_spawn(cx, NULL, self->jars, &jar), 0);
  for (int64_t coin = 1; coin <= COINS; coin++)
    cr_assert_eq(Jar_send_add(cx, jar, coin), 0);
  cr_assert_eq(Urn_spawn(cx, NULL, NULL), 0);
  if (--self->jars > 0)
    cr_assert_eq(Feeder_send_pour(cx, Feeder_self(cx)), 0);
}

static void hear(const vd_report *report, void *data) {
  vd__text_add(&heard, report->text);
}

static int feed(int64_t jars) {
  const vd_config config = {
      .threads = 4, .spec = JAR_SPEC, .report = hear, .summary = true, .ignore_environment = true};
  vd_ctx *cx;
  cr_assert_eq(vd_start(&config, &cx), 0);
  cr_assert_eq(Feeder_spawn(cx, "feeder", jars, NULL), 0);
  return vd_finish(cx);
}

Test(gathered, each_letter_that_is_taken_is_checked_once_and_the_rest_trouble_nobody) {
  enum { JARS = 600 };
  cr_assert_eq(feed(JARS), VD_EXIT_PASS, "%s", vd__text_string(&heard));
  cr_assert_eq(taken, JARS * (JARS + 1) / 2);
  char summary[80];
  (void)snprintf(summary, sizeof summary, "TakesInOrder: %d instances, %ld events", JARS, taken);
  cr_assert_not_null(strstr(vd__text_string(&heard), summary), "%s", vd__text_string(&heard));
}

Test(gathered, a_report_names_the_sender_of_a_bundled_letter) {
  cr_assert_eq(feed(700), VD_EXIT_VIOLATION);
  cr_assert_not_null(
      strstr(vd__text_string(&heard), "> react /feeder -> /feeder/#1.add(coin: 700)"), "%s",
      vd__text_string(&heard));
}
