/* Error codes: every function that can fail returns 0 or one of these. */
#ifndef VEDETTE_ERROR_H
#define VEDETTE_ERROR_H

#include "vedette/types.h"

VD_BEGIN_DECLARATIONS

#define VD_ERRORS(X)                                                       \
  X(VD_ENOMEM, -1, "out of memory")                                        \
  X(VD_EINVAL, -2, "invalid argument")                                     \
  X(VD_ECONTEXT, -3, "not allowed from this context")                      \
  X(VD_EEXIST, -4, "another actor already has that name")                  \
  X(VD_ERANGE, -5, "a value is outside its declared range")                \
  X(VD_EFULL, -6, "the mailbox is full")                                   \
  X(VD_EDEAD, -7, "the actor has stopped")                                 \
  X(VD_EWITHDRAWN, -8, "the call timed out before the callee took it")     \
  X(VD_EUNKNOWN, -9, "the callee took the call but gave no answer")        \
  X(VD_ECYCLE, -10, "the call would wait for itself")                      \
  X(VD_ECANCELED, -11, "the calling actor is stopping")                    \
  X(VD_EREFUSED, -12, "the callee does not take that message")             \
  X(VD_EPROMISE, -13, "the promise is spent, or belongs to another actor") \
  X(VD_ECONFIG, -14, "invalid configuration")                              \
  X(VD_ESPEC, -15, "the spec is unreadable, or does not fit the program")  \
  X(VD_ETRACE, -16, "the trace cannot be read or written")                 \
  X(VD_ESYSTEM, -17, "the system refused a resource")                      \
  X(VD_ENOENT, -18, "there is no such name, timer or message")             \
  X(VD_ETIMEDOUT, -19, "the time ran out")                                 \
  X(VD_EBUSY, -20, "a thread is still attached")                           \
  X(VD_EFORKED, -21, "the runtime belongs to the process before the fork")

/* The code of an error from the system, as in VD_ERRNO(ECONNREFUSED). */
#define VD_ERRNO(number) (-1000 - (number))

/* Why a host's name gave no address. The numbers are libuv's. */
#define VD_EAI_AGAIN VD_ERRNO(3001)  /* the resolver failed for now */
#define VD_EAI_FAIL VD_ERRNO(3004)   /* it failed for good */
#define VD_EAI_NODATA VD_ERRNO(3007) /* the name has no address */
#define VD_EAI_NONAME VD_ERRNO(3008) /* there is no such name */

typedef enum vd_error {
#define VD_ERROR_CONSTANT(name, value, message) name = (value),
  VD_ERRORS(VD_ERROR_CONSTANT)
#undef VD_ERROR_CONSTANT
} vd_error;

/* A static description of `error`, and its name, such as "VD_EDEAD" or "ECONNREFUSED". Any thread;
 * never NULL. */
VD_API const char *vd_strerror(int error);
VD_API const char *vd_error_name(int error);

VD_END_DECLARATIONS

#endif
