/* How many cores the process may really use. libuv knows the affinity mask but not the quota. */
#ifndef BASE_CPUS_H
#define BASE_CPUS_H

/* The tightest CPU quota on the process's cgroup and its ancestors, in whole cores rounded up, or
 * UINT_MAX if there is none. `root` is where /proc and /sys are found, normally "". */
unsigned vd__cpu_quota(const char *root);

/* At least 1. */
unsigned vd__usable_cpus(void);

#endif
