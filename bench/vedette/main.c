/* Runs one workload, checks its result, and prints its cost per unit. The time runs from the first
 * spawn until the runtime has stopped every actor. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <unistd.h>

#include "workload.h"

/* At this scale the largest checksum still fits an int. */
enum { LARGEST_SCALE = 1000 };

static const struct workload *const workloads[] = {
    &ping_pong,
    &ring,
    &counting,
    &fan_in,
    &fork_join,
    &skynet,
    &big,
    &call,
    &idle,
    &chameneos,
    &philosophers,
    &bounded_buffer,
    &bank,
    &queens,
    &copy_100,
    &copy_4k,
    &copy_1m,
    &move_100,
    &move_4k,
    &move_1m,
    &timers,
    &host_sends,
    &chain,
    &disabled,
    &disabled_in_order,
    &crowded,
    &latency_idle,
    &latency_loaded,
    &nested,
    NULL,
};

struct Tally {
  int64_t reports;
  int64_t checksum;
};
VD_CLASS(Tally);

void Tally_on_add(vd_ctx *cx, Tally *self, int64_t value) {
  self->reports++;
  self->checksum += value;
}

bool Tally_total_disabled(const Tally *self, int64_t reports) {
  return self->reports < reports;
}

void Tally_on_total(vd_ctx *cx, Tally *self, int64_t reports, Tally_total_promise promise) {
  must(Tally_reply_total(cx, promise, self->checksum));
}

void give_up(int status) {
  fprintf(stderr, "workloads: %s\n", vd_strerror(status));
  _exit(EXIT_FAILURE);
}

int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return VD_SECONDS(now.tv_sec) + now.tv_nsec;
}

/* The second number in statm is the resident pages. */
static double resident_bytes(void) {
  char line[128];
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file || !fgets(line, sizeof line, file))
    give_up(VD_ESYSTEM);
  fclose(file);
  const double pages = strtod(line + strcspn(line, " "), NULL);
  return pages * (double)sysconf(_SC_PAGESIZE);
}

/* The variable overrides vd_config, so it is the variable that must change. */
static void multiply_workers(unsigned factor) {
  const char *asked = getenv("VEDETTE_THREADS");
  char workers[32];
  snprintf(workers, sizeof workers, "%lu",
           factor * (asked ? strtoul(asked, NULL, 10) : (unsigned long)get_nprocs()));
  if (setenv("VEDETTE_THREADS", workers, true) != 0)
    give_up(VD_ENOMEM);
}

static int run(const struct workload *workload, int64_t size) {
  const struct plan plan = workload->plan(size);
  vd_ctx *cx;
  Tally_ref tally;
  Tally_total_result total;
  if (workload->crowding)
    multiply_workers(workload->crowding);
  must(vd_start(NULL, &cx));
  must(Tally_spawn(cx, "tally", &tally));

  const double bytes_before = resident_bytes();
  const int64_t started = nanoseconds();
  workload->start(cx, tally, size);
  must(Tally_wait_total(cx, tally, plan.reports, VD_SECONDS(3600), &total));
  const double bytes = workload->measure == MEASURE_MEMORY ? resident_bytes() - bytes_before : 0;
  const int verdict = vd_finish(cx);
  const double elapsed = (double)(nanoseconds() - started);

  if (total.checksum != plan.checksum) {
    fprintf(stderr, "%s: the checksum is %" PRId64 ", not %" PRId64 "\n", workload->name,
            total.checksum, plan.checksum);
    return EXIT_FAILURE;
  }
  if (workload->measure == MEASURE_TIME)
    printf("%.1f ns per %s, %" PRId64 " times\n", elapsed / (double)plan.units, workload->unit,
           plan.units);
  else if (workload->measure == MEASURE_MEMORY)
    printf("%.1f bytes per %s, %" PRId64 " times\n", bytes / (double)plan.units, workload->unit,
           plan.units);
  return verdict;
}

int main(int argc, char **argv) {
  char *rest = "";
  const double scale = argc == 3 ? strtod(argv[2], &rest) : 1;
  const bool is_usable = (argc == 2 || argc == 3) && !*rest && scale > 0 && scale <= LARGEST_SCALE;
  for (size_t i = 0; is_usable && workloads[i]; i++) {
    const int64_t size = (int64_t)((double)workloads[i]->size * scale + 0.5);
    if (strcmp(argv[1], workloads[i]->name) == 0)
      return run(workloads[i], size > 0 ? size : 1);
  }

  fputs("usage: workloads NAME [SCALE]\nnames:", stderr);
  for (size_t i = 0; workloads[i]; i++)
    fprintf(stderr, " %s", workloads[i]->name);
  fputc('\n', stderr);
  return VD_EXIT_BAD_INPUT;
}
