/* Copying and encoding state, what steps allocate, and what happens when memory runs out.
 *
 * The linker routes the library's allocations through the functions here. */
#include "tests/lang/support.h"

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_reallocarray(void *memory, size_t count, size_t size);

static size_t allocations;
static size_t doomed = SIZE_MAX; /* the number of the allocation that fails */

void *__wrap_malloc(size_t size) {
  return allocations++ == doomed ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
  return allocations++ == doomed ? NULL : __real_calloc(count, size);
}

void *__wrap_reallocarray(void *memory, size_t count, size_t size) {
  return allocations++ == doomed ? NULL : __real_reallocarray(memory, count, size);
}

static const char store[] =
    "actor A(name: string) { put(k: string, v: list<string>); cut(k: string) }\n"
    "spec S for A {\n"
    "  var m: map<string, set<string>>; var owed: bag<(string, string)>; eventually empty owed\n"
    "  on react put(k, v) { for x in v { m[k] += x }; owed += (k, name) } -> Busy(k)\n"
    "  on react cut(k) { for x in m[k] & m[k] { take m[k][x] }; for o in owed { owed -= (k, name) "
    "} }\n"
    "    -> Idle\n"
    "  state Idle; state Busy(k: string) pending\n"
    "}";

static const char keyed_store[] =
    "actor A(name: string) { put(k: string, v: list<string>); cut(k: string) }\n"
    "spec S for A each (k: string, v: list<string>) {\n"
    "  var owed: set<string>; eventually empty owed within 2s\n"
    "  state Idle { on react put(k, v) { owed += v } -> Busy(name) }\n"
    "  state Busy(last: string) pending within 1s { on react cut(k) { owed = {} } -> Idle }\n"
    "}";

static const char *const cycle[] = {"react 1 A.put a [ p q r s t u ]", "react 1 A.put b [ p ]",
                                    "react 1 A.cut a", "react 1 A.cut b"};

static void parse_cycle(const struct run *run, struct event events[COUNT_OF(cycle)]) {
  enum verb verb;
  for (size_t i = 0; i < COUNT_OF(cycle); i++)
    events[i] = parse_event(run->unit->schema, cycle[i], &verb);
}

static void expect_steady(const char *spec) {
  struct run *run = start(spec, "create 1 A n");
  struct event events[COUNT_OF(cycle)];
  parse_cycle(run, events);
  size_t when_warm = 0;
  for (size_t i = 0; i < 1000; i++) {
    when_warm = i == 10 * COUNT_OF(cycle) ? allocations : when_warm;
    vd__instance_step(run->instance, VERB_REACT, &events[i % COUNT_OF(cycle)], &run->witness);
  }
  cr_expect_eq(allocations, when_warm);
  EXPECT_TEXT(obligations(run), "");
}

Test(memory, a_steady_state_allocates_nothing) {
  expect_steady(store);
  expect_steady(keyed_store);
}

Test(memory, an_instance_starts_as_one_allocation) {
  struct run *run = start("spec S { var n = 1; var s: set<int>; eventually empty s }", NULL);
  const size_t before = allocations;
  struct instance *instance = vd__instance_create(run->spec, NULL, NULL, &run->witness);
  cr_expect_eq(allocations - before, 1);
  vd__instance_free(instance);
}

Test(memory, a_copy_of_a_collection_is_as_large_as_what_it_holds) {
  struct run *run =
      start("actor A { fill(); flush() }\n"
            "spec S { var s: set<int>; var t: set<int>\n"
            "  on react fill { for i in 1..100000 { s += i }; for i in 2..100000 { s -= i } }\n"
            "  on react flush { t = s; s += 2 } }",
            NULL);
  struct budget budget = {.limit = UINT64_MAX};
  vd__instance_free(run->instance);
  run->instance = vd__instance_create(run->spec, NULL, &budget, &run->witness);
  feed(run, "react 1 A.fill");
  const uint64_t before = budget.spent;
  feed(run, "react 1 A.flush");
  cr_expect_leq(budget.spent, before + before / 8);
  vd__instance_free(run->instance);
  run->instance = NULL;
}

Test(memory, a_copy_is_independent) {
  struct run *run = start(store, "create 1 A n");
  feed(run, "react 1 A.put a [ p q ]");
  struct run *copy = copy_run(run);
  cr_expect(same_state(run, copy));
  feed(run, "react 1 A.cut a");
  cr_expect(!same_state(run, copy));
  vd__instance_free(run->instance);
  run->instance = NULL;
  EXPECT_TEXT(obligations(copy),
              "obligation: eventually empty owed failed: (\"a\", \"n\") is still there (since 1)\n"
              "obligation: state Busy is still pending | k = \"a\" (since 1)");
}

static bool histories_meet(const char *first, const char *second) {
  struct run *a = start(store, "create 1 A n");
  struct run *b = copy_run(a);
  feed(a, first);
  feed(b, second);
  return same_state(a, b);
}

Test(memory, the_encoding_depends_on_the_state_alone) {
  cr_expect(histories_meet("react 1 A.put a [ p q ]; react 1 A.put b [ r ]; react 1 A.cut c",
                           "react 1 A.put b [ r ]; react 1 A.put a [ q p ]; react 1 A.cut d"));
  cr_expect(histories_meet("react 1 A.put a [ p ]; react 1 A.cut a", "react 1 A.cut b"));
  cr_expect(!histories_meet("react 1 A.put a [ pq ]", "react 1 A.put a [ p q ]"));
  cr_expect(!histories_meet("react 1 A.put a [ p ]", "react 1 A.put a [ p ]; react 1 A.cut b"));
  cr_expect(!histories_meet("react 1 A.put a [ p ]", "react 1 A.put a [ p ]; react 1 A.put a [ ]"));
}

Test(memory, loading_survives_each_failed_allocation) {
  struct unit *unit = NULL;
  for (size_t i = 0; !unit; i++) {
    struct text error = {0};
    doomed = allocations + i;
    unit = vd__unit_parse("t.vd", store, strlen(store), NULL, &error);
    doomed = SIZE_MAX;
    EXPECT_TEXT(vd__text_string(&error), unit ? "" : "t.vd: error: out of memory\n");
    vd__text_free(&error);
  }
  vd__unit_free(unit);
}

/* Runs the cycle, and copies the instance as it goes. False if it ran out of memory. */
static bool survives(struct run *run, const struct event *creation, struct budget *budget) {
  struct event events[COUNT_OF(cycle)];
  const size_t failing = doomed - allocations;
  doomed = SIZE_MAX;
  parse_cycle(run, events);
  doomed = allocations + failing;
  struct instance *instance = vd__instance_create(run->spec, creation, budget, &run->witness);
  bool is_alive = instance != NULL;
  for (size_t i = 0; is_alive && i < COUNT_OF(cycle); i++) {
    is_alive = vd__instance_step(instance, VERB_REACT, &events[i], &run->witness);
    vd__instance_free(is_alive ? vd__instance_copy(instance) : NULL);
  }
  vd__instance_free(instance);
  return is_alive;
}

/* Memory comes in chunks, so a longer name moves the place at which each runs out. */
static void fail_each_allocation(const char *spec) {
  struct run *run = start(spec, "create 1 A n");
  struct budget budget = {.limit = UINT64_MAX};
  size_t refusals = 0;
  for (size_t length = 1; length < 256; length += HEAP_GRAIN) {
    enum verb verb;
    doomed = SIZE_MAX;
    const struct event creation =
        parse_event(run->unit->schema, format("create 1 A %s", repeat("n", length)), &verb);
    for (size_t i = 0; i == 0 || allocations > doomed; i++) {
      doomed = allocations + i;
      refusals += !survives(run, &creation, &budget);
    }
  }
  doomed = SIZE_MAX;
  cr_expect_gt(refusals, 50);
  cr_expect_eq(budget.spent, 0);
  EXPECT_TEXT(failures(run), "");
}

Test(memory, running_survives_each_failed_allocation) {
  fail_each_allocation(store);
  fail_each_allocation(keyed_store);
}

Test(memory, a_copy_has_its_own_keys_and_deadlines) {
  struct run *run = start(keyed_store, "create 1 A n");
  run->witness.now = 0;
  feed(run, "react 1 A.put a [ p ]; react 1 A.put b [ q ]");
  struct run *copy = copy_run(run);
  cr_expect(same_state(run, copy));
  feed(run, "react 1 A.cut b");
  cr_expect(!same_state(run, copy));
  vd__instance_free(run->instance);
  run->instance = NULL;
  feed(copy, "react 1 A.cut a");
  vd__instance_advance(copy->instance, VD_SECONDS(3), &copy->witness);
  EXPECT_TEXT(
      failures(copy),
      "obligation: state Busy is still pending after its deadline of 1s | last = \"n\" (since 2)\n"
      "obligation: eventually empty owed failed: \"q\" is still there after its deadline "
      "of 2s (since 2)");
}

Test(memory, the_encoding_of_keys_ignores_their_order) {
  struct run *a = start(keyed_store, "create 1 A n");
  struct run *b = copy_run(a);
  feed(a, "react 1 A.put a [ p ]; react 1 A.put b [ q ]");
  feed(b, "react 1 A.put c [ p ]; react 1 A.put b [ q ]; react 1 A.put a [ p ]");
  cr_expect(!same_state(a, b));
  feed(b, "react 1 A.cut c");
  cr_expect(same_state(a, b));
}

Test(memory, a_local_past_its_last_use_causes_no_copy) {
  struct run *run = start("actor A { fill(); cut(x: int) }\n"
                          "spec S { var m: map<int, set<int>>\n"
                          "  on react fill { for i in 1..10000 { m[0] += i } }\n"
                          "  on react cut(x) {\n"
                          "    if x > 0 { let t = m[0]; require x in t }\n"
                          "    let s = m[0]; if x in s { m[0] -= x } } }",
                          NULL);
  enum verb verb;
  const struct event cut = parse_event(run->unit->schema, "react 1 A.cut 7", &verb);
  feed(run, "react 1 A.fill");
  const size_t before = allocations;
  vd__instance_step(run->instance, verb, &cut, &run->witness);
  cr_expect_eq(allocations, before);
}
