/* Tells whether a frame of the stack is still there, by the tables that exceptions use. Compilers
 * write those with no option. */
#include <unwind.h>
#include <xxhash.h>

#include "runtime/mutate/internal.h"

struct climb {
  uintptr_t address;
  uintptr_t holder; /* the function of the latest frame that begins at or below `address` */
  uint64_t fingerprint;
};

/* The CFA that the unwinder gives with a frame is its callee's, and so its own lowest address. */
static _Unwind_Reason_Code climb_frame(struct _Unwind_Context *frame, void *data) {
  struct climb *climb = data;
  const uintptr_t bottom = _Unwind_GetCFA(frame);
  if (bottom <= climb->address) {
    climb->holder = _Unwind_GetRegionStart(frame);
    return _URC_NO_REASON;
  }
  if (!climb->holder)
    return _URC_END_OF_STACK;
  const uintptr_t caller[] = {climb->holder, bottom, _Unwind_GetIP(frame)};
  climb->fingerprint = XXH64(caller, sizeof caller, climb->fingerprint) | 1;
  return _URC_NO_REASON;
}

uint64_t vd__frame_fingerprint(const void *address) {
  struct climb climb = {.address = (uintptr_t)address};
  (void)_Unwind_Backtrace(climb_frame, &climb);
  return climb.fingerprint;
}
