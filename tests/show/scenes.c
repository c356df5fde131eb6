/* Runs of the shop that are recorded to be shown. */
#include "tests/show/scenes.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "tests/trace/shop.h"

static struct recorder *recorder;

static void tell(enum verb verb, struct event event) {
  event.verb = verb;
  vd__record(vd__recorder_lane(recorder, 0), &event);
}

static void tick(int64_t milliseconds) {
  vd__record_tick(vd__recorder_lane(recorder, 0), VD_MILLISECONDS(milliseconds));
}

static struct event till(vd_ref parent, vd_ref child, const char *name) {
  static const int64_t cash = 5;
  return (struct event){.from = parent,
                        .to = child,
                        .name = name,
                        .ordinal = 1,
                        .protocol = vd__schema_protocol(shop, "Till"),
                        .arguments = &cash,
                        .results = &cash};
}

static void end_turn(vd_ref actor) {
  tell(VERB_DONE, till(REF_HOST, actor, NULL));
}

static struct event letter(vd_ref from, vd_ref to, const char *message, const void *arguments,
                           struct passage *passage) {
  return (struct event){.from = from,
                        .to = to,
                        .message = shop_message(message),
                        .arguments = arguments,
                        .results = arguments,
                        .passage = passage};
}

static void record_town(const char *path) {
  const vd_ref mall = ref_make(1, 1);
  const vd_ref stall = ref_make(2, 1);
  const vd_ref mallet = ref_make(3, 1);
  const vd_ref idle = ref_make(4, 1);
  struct event pay = letter(mallet, stall, "pay", &(int64_t){7}, &(struct passage){0});
  struct event count = letter(stall, mall, "count", &(int64_t){1}, &(struct passage){0});
  struct event shut = letter(idle, stall, "shut", NULL, &(struct passage){0});
  const struct event naming = {.from = stall, .to = stall, .name = "stall"};
  pay.mode = SEND_CALL;

  recorder = start_recording(path, 1, 0, NULL);
  tick(10);
  tell(VERB_CREATE, till(REF_HOST, mall, "mall"));                                 /* 1 */
  tell(VERB_CREATE, till(REF_HOST, mallet, "mallet"));                             /* 2 */
  tell(VERB_CREATE, till(REF_HOST, idle, "idle"));                                 /* 3 */
  tell(VERB_CREATE, till(mall, stall, NULL));                                      /* 4 */
  end_turn(mall);                                                                  /* 5 */
  tell(VERB_PUBLISH, naming);                                                      /* 6 */
  end_turn(stall);                                                                 /* 7 */
  tell(VERB_LOOKUP, (struct event){.from = mallet, .to = stall, .name = "stall"}); /* 8 */
  tell(VERB_EMIT, pay);                                                            /* 9 */
  tick(11);
  end_turn(mallet);       /* 10 */
  tell(VERB_REACT, pay);  /* 11 */
  tell(VERB_REPLY, pay);  /* 12 */
  tell(VERB_EMIT, count); /* 13 */
  end_turn(stall);        /* 14 */
  tick(12);
  pay.origin = pay.passage->stamp;
  pay.passage = NULL;
  tell(VERB_RESUME, pay);                       /* 15 */
  end_turn(mallet);                             /* 16 */
  tell(VERB_STOP, (struct event){.to = stall}); /* 17 */
  tell(VERB_EMIT, shut);                        /* 18 */
  tell(VERB_DROP, shut);                        /* 19 */
  tick(500);
  tell(VERB_REACT, count);                                      /* 20 */
  end_turn(mall);                                               /* 21 */
  tell(VERB_NOTICE, (struct event){.from = stall, .to = mall}); /* 22 */
  end_turn(mall);                                               /* 23 */
  tick(501);
  vd__recorder_close(recorder);
}

static void deliver(vd_ref to, const char *message, const void *arguments) {
  const struct event event = letter(REF_HOST, to, message, arguments, &(struct passage){0});
  tell(VERB_EMIT, event);
  tell(VERB_REACT, event);
}

static void send_odd_numbers(vd_ref clerk) {
  const int64_t exact = INT64_C(1) << DBL_MANT_DIG;
  const int64_t integers[] = {INT64_MIN, INT64_MAX, exact - 1, exact, -exact, exact + 1};
  const double floats[] = {NAN,  -NAN,      nan("0x5"), INFINITY, -INFINITY,
                           -0.0, 0.1 + 0.2, DBL_MAX,    1e22,     DBL_TRUE_MIN};
  for (size_t i = 0; i < COUNT_OF(floats); i++) {
    struct scalars scalars = {integers[i % COUNT_OF(integers)], .ratio = floats[i], .at.x = 0.1};
    memset(&scalars.handle, 0xFF, sizeof scalars.handle);
    deliver(clerk, "scalars", &scalars);
  }
}

static void send_odd_texts(vd_ref clerk) {
  static const char *const texts[] = {
      "<img src=x onerror=alert(1)>;\nend %%{init: {}}%% #35; `a` $$b$$ style:#c;",
      "\xff\xc0\x80 \xed\xa0\x80",
      "\x1b[2J\r\xe2\x80\xa8\xef\xac\x82\xc2\xb0\xc2\xb0\xc2\xb6 \xf0\x9f\x99\x82",
      "",
  };
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    deliver(clerk, "blobs", &(struct blobs){texts[i], {"a\0b", 3}, {0}});

  enum { LONGER_THAN_A_LOGS_LINE = 3 << 19 };
  char *letters = calloc(1, LONGER_THAN_A_LOGS_LINE);
  MUST(letters);
  memset(letters, 'z', LONGER_THAN_A_LOGS_LINE - 1);
  deliver(clerk, "blobs", &(struct blobs){.text = letters});
  free(letters);
}

static void record_oddities(const char *path) {
  const vd_ref parent = ref_make(1, 1);
  const vd_ref clerk = ref_make(2, 1);
  recorder = start_recording(path, 1, 0, NULL);
  tell(VERB_CREATE, till(REF_HOST, parent, "red;<b>\n"));
  tell(VERB_CREATE, (struct event){.from = parent,
                                   .to = clerk,
                                   .name = "\xff\"end",
                                   .protocol = vd__schema_protocol(shop, "Clerk"),
                                   .arguments = &(struct clerk_parameters){ref_make(9, 9), NULL}});
  send_odd_numbers(clerk);
  send_odd_texts(clerk);
  vd__recorder_close(recorder);
}

void enter_scenes(void) {
  enter_shell();
  record_timed_story("timed.vdt");
  record_service_story("service.vdt");
  record_town("town.vdt");
  record_oddities("odd.vdt");
}

static void hold(struct event event) {
  event.is_held = true;
  tell(VERB_EMIT, event);
}

void record_overtaking(const char *path) {
  const vd_ref target = ref_make(1, 1);
  const vd_ref left = ref_make(2, 1);
  const vd_ref right = ref_make(3, 1);
  const struct event early = letter(left, target, "count", &(int64_t){1}, &(struct passage){0});
  const struct event late = letter(right, target, "count", &(int64_t){2}, &(struct passage){0});
  recorder = start_recording(path, 1, 0, NULL);
  tick(0);
  tell(VERB_CREATE, till(REF_HOST, target, "till")); /* 1 */
  tell(VERB_CREATE, till(REF_HOST, left, "left"));   /* 2 */
  tell(VERB_CREATE, till(REF_HOST, right, "right")); /* 3 */
  end_turn(target);                                  /* 4 */
  hold(early);                                       /* 5 */
  end_turn(left);                                    /* 6 */
  hold(late);                                        /* 7 */
  end_turn(right);                                   /* 8 */
  tell(VERB_STOP, (struct event){.to = left});       /* 9 */
  tell(VERB_ARRIVE, late);                           /* 10 */
  tell(VERB_ARRIVE, early);                          /* 11 */
  tell(VERB_REACT, late);                            /* 12 */
  end_turn(target);                                  /* 13 */
  tell(VERB_REACT, early);                           /* 14 */
  end_turn(target);                                  /* 15 */
  vd__recorder_close(recorder);
}

void record_rally(const char *path, uint64_t count) {
  recorder = start_recording(path, 1, 0, NULL);
  tell(VERB_CREATE, till(REF_HOST, ref_make(1, 1), "a"));
  tell(VERB_CREATE, till(REF_HOST, ref_make(2, 1), "b"));
  for (uint64_t i = 0; i < 2 * count; i++)
    deliver(ref_make(1 + i % 2, 1), "count", &i);
  vd__recorder_close(recorder);
}

void record_crowd(const char *path) {
  enum { CROWD = 70000 };
  const vd_ref first = ref_make(1, 1);
  const vd_ref keeper = ref_make(2, 1);
  const struct event pay = letter(first, keeper, "count", &(int64_t){1}, &(struct passage){0});
  recorder = start_recording(path, 1, 0, NULL);
  tell(VERB_CREATE, till(REF_HOST, first, "first"));
  tell(VERB_CREATE, till(REF_HOST, keeper, "keeper"));
  tell(VERB_EMIT, pay);
  tell(VERB_STOP, (struct event){.to = first});
  for (uint32_t generation = 2; generation < 2 + CROWD; generation++) {
    tell(VERB_CREATE, till(REF_HOST, ref_make(1, generation), "passer"));
    tell(VERB_STOP, (struct event){.to = ref_make(1, generation)});
  }
  tell(VERB_REACT, pay);
  vd__recorder_close(recorder);
}

void record_palm(const char *path, uint32_t size) {
  recorder = start_recording(path, 1, 0, NULL);
  tell(VERB_CREATE, till(REF_HOST, ref_make(1, 1), "top"));
  for (uint32_t slot = 2; slot <= 2 * size; slot++)
    tell(VERB_CREATE, till(ref_make(MIN(slot - 1, size), 1), ref_make(slot, 1), "n"));
  for (uint32_t slot = size + 1; slot <= 2 * size; slot++)
    deliver(ref_make(slot, 1), "count", &(int64_t){1});
  vd__recorder_close(recorder);
}

void expect_numbers(const char *arguments, const char *numbers) {
  struct text line = {0};
  struct text expected = {0};
  vd__text_printf(&line, "vedette show %s >listing && echo \\< $(cut -c 1-6 listing)\\>",
                  arguments);
  vd__text_printf(&expected, "< %s>", numbers);
  expect_run(line.bytes, 0, expected.bytes, NULL);
  vd__text_free(&line);
  vd__text_free(&expected);
}
