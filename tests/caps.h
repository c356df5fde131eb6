/* Holds a test's own process to little memory and time, as tests/fuzz/limits.sh does the command.
 */
#ifndef TESTS_CAPS_H
#define TESTS_CAPS_H

#include <criterion/criterion.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Beyond `mebibytes` of writable memory, touched or not, allocations fail. After two seconds of
 * processor time the process is killed. A sanitizer or an emulator needs more, and gets it. */
static inline void cap_process(rlim_t mebibytes) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
  if (getenv("QEMU_LD_PREFIX"))
    return;
  cr_assert_eq(setrlimit(RLIMIT_DATA, &(struct rlimit){mebibytes << 20, mebibytes << 20}), 0);
  cr_assert_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){2, 2}), 0);
#endif
  (void)mebibytes;
}

#endif
