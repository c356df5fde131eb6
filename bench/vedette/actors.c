/* The workloads that measure an actor: fork-join, skynet, chain and idle. */
#include "workload.h"

enum { FAN_OUT = 10, IDLE_BATCH = 1000 };

/* fork-join: in one turn a parent spawns every child and sends it a message. Each child replies
 * and stops. */

struct Forker {
  Tally_ref tally;
  int64_t running;
  int64_t checksum;
};
VD_CLASS(Forker);

void Forker_init(vd_ctx *cx, Forker *self, Tally_ref tally, int64_t children) {
  self->tally = tally;
  self->running = children;
  const Forker_ref parent = Forker_self(cx);
  for (int64_t value = 1; value <= children; value++) {
    Job_ref job;
    must(Job_spawn(cx, NULL, &job));
    must(Job_send_work(cx, job, parent, value));
  }
}

void Forker_on_join(vd_ctx *cx, Forker *self, int64_t value) {
  self->checksum += value;
  if (--self->running == 0)
    must(Tally_send_add(cx, self->tally, self->checksum));
}

struct Job {};
VD_CLASS(Job);

void Job_on_work(vd_ctx *cx, Job *self, Forker_ref parent, int64_t value) {
  must(Forker_send_join(cx, parent, value));
  must(vd_stop(cx, vd_self(cx)));
}

static struct plan plan_fork_join(int64_t children) {
  return (struct plan){.units = children, .reports = 1, .checksum = sum_to(children)};
}

static void start_fork_join(vd_ctx *cx, Tally_ref tally, int64_t children) {
  must(Forker_spawn(cx, "forker", tally, children, NULL));
}

const struct workload fork_join = {"fork-join", "actor", 1000000, .plan = plan_fork_join,
                                   .start = start_fork_join};

/* skynet: a branch shares its leaves among ten children, reports their sum, and stops. */

struct Branch {
  Branch_ref parent; /* null at the root, which reports to the tally */
  Tally_ref tally;
  int64_t running;
  int64_t checksum;
};
VD_CLASS(Branch);

/* How many of `leaves` go to the children before this one. */
static int64_t leaves_before(int64_t leaves, int child) {
  return leaves * child / FAN_OUT;
}

static void report_and_stop(vd_ctx *cx, const Branch *self, int64_t value) {
  if (vd_ref_is_null(self->parent.any))
    must(Tally_send_add(cx, self->tally, value));
  else
    must(Branch_send_report(cx, self->parent, value));
  must(vd_stop(cx, vd_self(cx)));
}

void Branch_init(vd_ctx *cx, Branch *self, Branch_ref parent, Tally_ref tally, int64_t first,
                 int64_t leaves) {
  self->parent = parent;
  self->tally = tally;
  if (leaves == 1) {
    report_and_stop(cx, self, first);
    return;
  }
  const Branch_ref own = Branch_self(cx);
  for (int i = 0; i < FAN_OUT; i++) {
    const int64_t skipped = leaves_before(leaves, i);
    const int64_t share = leaves_before(leaves, i + 1) - skipped;
    if (share > 0) {
      must(Branch_spawn(cx, NULL, own, tally, first + skipped, share, NULL));
      self->running++;
    }
  }
}

void Branch_on_report(vd_ctx *cx, Branch *self, int64_t value) {
  self->checksum += value;
  if (--self->running == 0)
    report_and_stop(cx, self, self->checksum);
}

static int64_t count_branches(int64_t leaves) {
  int64_t count = leaves > 0;
  for (int i = 0; leaves > 1 && i < FAN_OUT; i++)
    count += count_branches(leaves_before(leaves, i + 1) - leaves_before(leaves, i));
  return count;
}

static struct plan plan_skynet(int64_t leaves) {
  return (struct plan){.units = count_branches(leaves), .reports = 1, .checksum = sum_to(leaves)};
}

static void start_skynet(vd_ctx *cx, Tally_ref tally, int64_t leaves) {
  must(Branch_spawn(cx, "root", (Branch_ref){0}, tally, 1, leaves, NULL));
}

const struct workload skynet = {"skynet", "actor", 1000000, .plan = plan_skynet,
                                .start = start_skynet};

/* chain: each actor spawns the next. A sum comes back up from the last, and each stops as it passes
 * that on. */

struct Heir {
  Heir_ref parent; /* null at the top, which reports to the tally */
  Tally_ref tally;
  int64_t height;
};
VD_CLASS(Heir);

void Heir_on_report(vd_ctx *cx, Heir *self, int64_t value) {
  if (vd_ref_is_null(self->parent.any))
    must(Tally_send_add(cx, self->tally, value + self->height));
  else
    must(Heir_send_report(cx, self->parent, value + self->height));
  must(vd_stop(cx, vd_self(cx)));
}

void Heir_init(vd_ctx *cx, Heir *self, Heir_ref parent, Tally_ref tally, int64_t height) {
  *self = (Heir){.parent = parent, .tally = tally, .height = height};
  if (height > 1)
    must(Heir_spawn(cx, NULL, Heir_self(cx), tally, height - 1, NULL));
  else
    Heir_on_report(cx, self, 0);
}

static struct plan plan_chain(int64_t height) {
  return (struct plan){.units = height, .reports = 1, .checksum = sum_to(height)};
}

static void start_chain(vd_ctx *cx, Tally_ref tally, int64_t height) {
  must(Heir_spawn(cx, "top", (Heir_ref){0}, tally, height, NULL));
}

const struct workload chain = {"chain", "actor", 1000000, .plan = plan_chain, .start = start_chain};

/* idle: actors that say that they have started, and then wait. They start in batches, so that the
 * memory is theirs and not that of a backlog. */

struct Idler {
  Tally_ref tally;
};
VD_CLASS(Idler);

void Idler_init(vd_ctx *cx, Idler *self, Tally_ref tally) {
  self->tally = tally;
  must(Tally_send_add(cx, tally, 1));
}

static struct plan plan_idle(int64_t count) {
  return (struct plan){.units = count, .reports = count, .checksum = count};
}

static void start_idle(vd_ctx *cx, Tally_ref tally, int64_t count) {
  for (int64_t spawned = 1; spawned <= count; spawned++) {
    must(Idler_spawn(cx, NULL, tally, NULL));
    if (spawned % IDLE_BATCH == 0)
      must(Tally_wait_total(cx, tally, spawned, VD_FOREVER, NULL));
  }
}

const struct workload idle = {
    "idle", "actor", 1000000, .measure = MEASURE_MEMORY, .plan = plan_idle, .start = start_idle};
