/* The native half of hosts.erl: threads that send to the process that started them. */
#include <erl_nif.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

enum { GAP_NS = 500000 };

struct errand {
  ErlNifPid receiver;
  ERL_NIF_TERM tag; /* an atom, so it belongs to no environment */
  long count;
  bool is_sampling;
};

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static void *send_all(void *argument) {
  struct errand *errand = argument;
  ErlNifEnv *message = enif_alloc_env();
  for (long number = 1; number <= errand->count; number++) {
    if (errand->is_sampling)
      nanosleep(&(struct timespec){.tv_nsec = GAP_NS}, NULL);
    const ERL_NIF_TERM value = enif_make_int64(message, errand->is_sampling ? now() : number);
    if (!enif_send(NULL, &errand->receiver, message, enif_make_tuple2(message, errand->tag, value)))
      abort();
    enif_clear_env(message);
  }
  enif_free_env(message);
  free(errand);
  return NULL;
}

static ERL_NIF_TERM start(ErlNifEnv *env, ERL_NIF_TERM count, bool is_sampling) {
  struct errand *errand = malloc(sizeof *errand);
  if (!errand)
    return enif_make_badarg(env);
  errand->tag = enif_make_atom(env, is_sampling ? "sample" : "add");
  errand->is_sampling = is_sampling;
  pthread_t thread;
  if (!enif_self(env, &errand->receiver) || !enif_get_long(env, count, &errand->count) ||
      pthread_create(&thread, NULL, send_all, errand) != 0) {
    free(errand);
    return enif_make_badarg(env);
  }
  pthread_detach(thread);
  return enif_make_atom(env, "ok");
}

static ERL_NIF_TERM start_adding(ErlNifEnv *env, int count, const ERL_NIF_TERM arguments[]) {
  return start(env, arguments[0], false);
}

static ERL_NIF_TERM start_sampling(ErlNifEnv *env, int count, const ERL_NIF_TERM arguments[]) {
  return start(env, arguments[0], true);
}

static ERL_NIF_TERM nanoseconds(ErlNifEnv *env, int count, const ERL_NIF_TERM arguments[]) {
  return enif_make_int64(env, now());
}

static ErlNifFunc functions[] = {
    {"nanoseconds", 0, nanoseconds, 0},
    {"start_adding", 1, start_adding, 0},
    {"start_sampling", 1, start_sampling, 0},
};

ERL_NIF_INIT(hosts, functions, NULL, NULL, NULL, NULL)
