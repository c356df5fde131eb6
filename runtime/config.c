/* A runtime's settings, from the program and the environment. */
#include "runtime/config.h"

#include <stdlib.h>
#include <string.h>

#include "base/size.h"
#include "runtime/sched/cpus.h"
#include "runtime/sched/scheduler.h"

static bool set_threads(vd_config *config, const char *value) {
  uint64_t threads;
  if (!vd__count_parse(value, &threads) || threads > WORKER_LIMIT)
    return false;
  config->threads = (unsigned)threads;
  return true;
}

static bool set_spec(vd_config *config, const char *value) {
  config->spec = value;
  return true;
}

static bool set_trace(vd_config *config, const char *value) {
  config->trace = value;
  return true;
}

static bool set_trace_max(vd_config *config, const char *value) {
  return vd__size_parse(value, &config->trace_max);
}

static bool set_spec_memory(vd_config *config, const char *value) {
  return vd__size_parse(value, &config->spec_memory);
}

static bool set_summary(vd_config *config, const char *value) {
  config->summary = strcmp(value, "1") == 0;
  return config->summary || strcmp(value, "0") == 0;
}

static bool set_reaction(vd_config *config, const char *value) {
  static const char *const names[] = {
      [VD_ON_VIOLATION_LOG] = "log",
      [VD_ON_VIOLATION_FAIL] = "fail",
      [VD_ON_VIOLATION_ABORT] = "abort",
  };
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (strcmp(value, names[i]) == 0) {
      config->on_violation = (vd_reaction)i;
      return true;
    }
  }
  return false;
}

static const struct variable {
  const char *name;
  bool (*set)(vd_config *config, const char *value);
  const char *expected;
} variables[] = {
    {"VEDETTE_THREADS", set_threads, "a number of workers up to 1024"},
    {"VEDETTE_SPEC", set_spec, "a file"},
    {"VEDETTE_TRACE", set_trace, "a file"},
    {"VEDETTE_TRACE_MAX", set_trace_max, "a size, such as 500000, 64K, 100M or 2G"},
    {"VEDETTE_ON_VIOLATION", set_reaction, "log, fail or abort"},
    {"VEDETTE_SPEC_MEMORY", set_spec_memory, "a size, such as 500000, 64K, 100M or 2G"},
    {"VEDETTE_SUMMARY", set_summary, "0 or 1"},
};

static bool read_environment(vd_config *config, struct text *error) {
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *value = secure_getenv(variables[i].name);
    if (value && *value && !variables[i].set(config, value)) {
      vd__text_printf(error, "%s is ", variables[i].name);
      vd__text_quote(error, value, strlen(value));
      vd__text_printf(error, ", but must be %s", variables[i].expected);
      return false;
    }
  }
  return true;
}

bool vd__config_resolve(vd_config *config, struct text *error) {
  if (!config->ignore_environment && !read_environment(config, error))
    return false;
  if (config->threads > WORKER_LIMIT) {
    vd__text_printf(error, "vd_config.threads is %u, but must be at most %d", config->threads,
                    WORKER_LIMIT);
    return false;
  }
  if (config->on_violation > VD_ON_VIOLATION_ABORT) {
    vd__text_add(error, "vd_config.on_violation is not a vd_reaction");
    return false;
  }
  if (config->threads == 0) {
    const unsigned cpus = vd__usable_cpus();
    config->threads = MIN(cpus, WORKER_LIMIT);
  }
  return true;
}
