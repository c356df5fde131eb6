/* How many cores the process may really use. */
#include "base/cpus.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "base/macros.h"

/* Where a version of cgroups keeps a quota and its period, as the nth number of a file. */
struct hierarchy {
  const char *mount;
  const char *quota_file;
  const char *period_file;
  int period_position;
};

static const struct hierarchy version_1 = {"/sys/fs/cgroup/cpu", "cpu.cfs_quota_us",
                                           "cpu.cfs_period_us", 0};
static const struct hierarchy version_2 = {"/sys/fs/cgroup", "cpu.max", "cpu.max", 1};

static FILE *open_in(const char *directory, const char *name) {
  char path[PATH_MAX];
  const int length = snprintf(path, sizeof path, "%s/%s", directory, name);
  return length > 0 && length < PATH_MAX ? fopen(path, "re") : NULL;
}

/* Not positive if it is missing or unlimited, which the kernel spells "max" or -1. */
static long long read_number(const char *directory, const char *name, int position) {
  FILE *file = open_in(directory, name);
  if (!file)
    return 0;
  char line[64];
  char *cursor = fgets(line, sizeof line, file);
  (void)fclose(file);
  long long number = 0;
  for (int i = 0; cursor && i <= position; i++)
    number = strtoll(cursor, &cursor, 10);
  return number;
}

/* In a container the group's own folder may be missing, with its limits on the mount itself. */
static unsigned tightest_quota(const char *root, const struct hierarchy *hierarchy,
                               const char *group) {
  char directory[PATH_MAX];
  const int length = snprintf(directory, sizeof directory, "%s%s%s", root, hierarchy->mount, group);
  if (length < 0 || length >= PATH_MAX)
    return UINT_MAX;
  const char *mount_end = directory + strlen(root) + strlen(hierarchy->mount);
  long long tightest = UINT_MAX;
  for (char *end = directory + length; end && end >= mount_end; end = strrchr(directory, '/')) {
    *end = '\0';
    const long long quota = read_number(directory, hierarchy->quota_file, 0);
    const long long period =
        read_number(directory, hierarchy->period_file, hierarchy->period_position);
    if (quota > 0 && period > 0)
      tightest = MIN(tightest, (quota - 1) / period + 1);
  }
  return (unsigned)tightest;
}

static const struct hierarchy *hierarchy_of(char *controllers) {
  if (*controllers == '\0')
    return &version_2;
  while (controllers)
    if (strcmp(strsep(&controllers, ","), "cpu") == 0)
      return &version_1;
  return NULL;
}

unsigned vd__cpu_quota(const char *root) {
  FILE *groups = open_in(root, "proc/self/cgroup");
  if (!groups)
    return UINT_MAX;
  unsigned tightest = UINT_MAX;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, groups)) {
    /* Each line is "number:controllers:group". */
    char *rest = line;
    (void)strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    const char *group = strsep(&rest, "\n");
    const struct hierarchy *hierarchy = group ? hierarchy_of(controllers) : NULL;
    const unsigned quota = hierarchy ? tightest_quota(root, hierarchy, group) : UINT_MAX;
    tightest = MIN(tightest, quota);
  }
  (void)fclose(groups);
  return tightest;
}

unsigned vd__usable_cpus(void) {
  const unsigned cores = uv_available_parallelism();
  const unsigned quota = vd__cpu_quota("");
  return MIN(cores, quota);
}
