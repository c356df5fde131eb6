/* Short and lawful runs of the shop, which between them have every verb and every type. */
#include "tests/trace/shop.h"
#include "tests/trace/support.h"

#define TILL ref_make(1, 1)
#define CLERK ref_make(200, 3)

/* Each event follows the last, on the other lane. */
struct teller {
  struct recorder *recorder;
  size_t event_count;
  uint64_t stamp;
};

static void tell(struct teller *teller, enum verb verb, struct event event) {
  event.verb = verb;
  event.stamp = teller->stamp;
  vd__record(vd__recorder_lane(teller->recorder, teller->event_count++ % 2), &event);
  teller->stamp = event.stamp;
}

static void end_till_turn(struct teller *teller, int64_t cash) {
  const struct protocol *till = vd__schema_protocol(shop, "Till");
  tell(teller, VERB_DONE, (struct event){.to = TILL, .protocol = till, .results = &cash});
}

static void end_clerk_turn(struct teller *teller) {
  const struct protocol *clerk = vd__schema_protocol(shop, "Clerk");
  tell(teller, VERB_DONE, (struct event){.to = CLERK, .protocol = clerk});
}

static struct event letter(vd_ref to, const char *message, enum send_mode mode,
                           const void *arguments, struct passage *passage) {
  return (struct event){.from = REF_HOST,
                        .to = to,
                        .message = shop_message(message),
                        .mode = mode,
                        .arguments = arguments,
                        .passage = passage};
}

static void deliver(struct teller *teller, struct event event) {
  tell(teller, VERB_EMIT, event);
  tell(teller, VERB_REACT, event);
}

static void open_shop(struct teller *teller) {
  tell(teller, VERB_CREATE,
       (struct event){.from = REF_HOST,
                      .to = TILL,
                      .protocol = vd__schema_protocol(shop, "Till"),
                      .name = "till",
                      .arguments = &(int64_t){100}});
  end_till_turn(teller, 100);
  tell(teller, VERB_CREATE,
       (struct event){.from = REF_HOST,
                      .to = CLERK,
                      .protocol = vd__schema_protocol(shop, "Clerk"),
                      .ordinal = 1,
                      .arguments = &(struct clerk_parameters){TILL, "say \"hi\"\x1b[2J"}});
  end_clerk_turn(teller);
}

static void overdraw(struct teller *teller) {
  struct event pay = letter(TILL, "pay", SEND_WAIT, &(int64_t){120}, &(struct passage){0});
  pay.results = &(int64_t){-20};
  deliver(teller, pay);
  tell(teller, VERB_REPLY, pay);
  end_till_turn(teller, -20);
  pay.passage = NULL;
  tell(teller, VERB_RESUME, pay);
}

static void send_every_type(struct teller *teller) {
  const struct scalars scalars = {-7, true, 0.1, LARGE, (void *)0xBEEF, {-2.0, false}};
  deliver(teller, letter(CLERK, "scalars", SEND_PLAIN, &scalars, &(struct passage){0}));
  end_clerk_turn(teller);

  const struct blobs blobs = {"café", {"\0\xff", 2}, {(char[]){"moved"}, 5}};
  deliver(teller, letter(CLERK, "blobs", SEND_PLAIN, &blobs, &(struct passage){0}));
  end_clerk_turn(teller);

  const struct item items[] = {{"tea", SMALL, {(const char *[]){"hot", NULL}, 2}, TILL}, {0}};
  const struct stock stock = {{items, 2}, {(vd_list[]){{(int64_t[]){1, INT64_MIN}, 2}, {0}}, 2}};
  struct event event = letter(CLERK, "stock", SEND_PLAIN, &stock, &(struct passage){0});
  event.results = &(struct stock_results){items[0], {(vd_bytes[]){{"x", 1}}, 1}};
  deliver(teller, event);
  tell(teller, VERB_REPLY, event);
  end_clerk_turn(teller);
}

static void close_shop(struct teller *teller) {
  struct event rename =
      letter(TILL, "rename", SEND_WAIT, &(const char *){"safe"}, &(struct passage){0});
  deliver(teller, rename);
  end_till_turn(teller, -20);
  tell(teller, VERB_BREAK, rename);
  tell(teller, VERB_STOP, (struct event){.to = TILL});
  rename.passage = NULL;
  rename.status = VD_EUNKNOWN;
  tell(teller, VERB_RESUME, rename);

  struct event late = letter(TILL, "shut", SEND_PLAIN, NULL, &(struct passage){0});
  late.reason = DROP_DEAD;
  tell(teller, VERB_EMIT, late);
  tell(teller, VERB_DROP, late);
  tell(teller, VERB_STOP, (struct event){.to = CLERK});
}

static void record_chapters(const char *path, bool has_ticks) {
  static void (*const chapters[])(struct teller *) = {open_shop, overdraw, send_every_type,
                                                      close_shop};
  struct teller teller = {.recorder = start_recording(path, 2, 0, NULL)};
  for (size_t i = 0; i < COUNT_OF(chapters); i++) {
    if (has_ticks)
      vd__record_tick(vd__recorder_lane(teller.recorder, 0), VD_MILLISECONDS(1500 * (instant)i));
    chapters[i](&teller);
    vd__recorder_flush(teller.recorder);
  }
  vd__recorder_close(teller.recorder);
  MUST(teller.event_count == STORY_LENGTH);
}

void record_story(const char *path) {
  record_chapters(path, false);
}

void record_timed_story(const char *path) {
  record_chapters(path, true);
}

static void name_till(struct teller *teller) {
  tell(teller, VERB_LOOKUP, (struct event){.from = REF_HOST, .name = "main\n"});
  tell(teller, VERB_PUBLISH, (struct event){.from = REF_HOST, .to = TILL, .name = "main\n"});
  tell(teller, VERB_LOOKUP, (struct event){.from = CLERK, .to = TILL, .name = "main\n"});
}

static void stub_counter(struct teller *teller) {
  struct event stub = {.from = REF_HOST,
                       .to = ref_make(2, 1),
                       .protocol = vd__schema_protocol(shop, "Counter"),
                       .name = "counter",
                       .is_stub = true};
  tell(teller, VERB_CREATE, stub);
  tell(teller, VERB_DONE, stub);
}

static void fail_till(struct teller *teller) {
  tell(teller, VERB_RESTART,
       (struct event){.to = TILL,
                      .protocol = vd__schema_protocol(shop, "Till"),
                      .arguments = &(int64_t){100}});
  end_till_turn(teller, 100);
  tell(teller, VERB_STOP, (struct event){.to = TILL});
  tell(teller, VERB_NOTICE, (struct event){.from = TILL, .to = CLERK, .status = NOTICE_FAILED});
  end_clerk_turn(teller);
  tell(teller, VERB_NOTICE, (struct event){.to = CLERK, .status = NOTICE_WORK_CANCELED});
  end_clerk_turn(teller);
}

void record_service_story(const char *path) {
  struct teller teller = {.recorder = start_recording(path, 2, 0, NULL)};
  open_shop(&teller);
  name_till(&teller);
  stub_counter(&teller);
  fail_till(&teller);
  vd__recorder_close(teller.recorder);
}
