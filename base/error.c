/* Names and descriptions of the error codes. */
#include "vedette/error.h"

#include <string.h>
#include <uv.h>

_Static_assert(VD_EAI_AGAIN == VD_ERRNO(-UV_EAI_AGAIN) && VD_EAI_FAIL == VD_ERRNO(-UV_EAI_FAIL) &&
                   VD_EAI_NODATA == VD_ERRNO(-UV_EAI_NODATA) &&
                   VD_EAI_NONAME == VD_ERRNO(-UV_EAI_NONAME),
               "the resolver's codes are libuv's");

struct wording {
  const char *name;
  const char *message;
};

/* libuv's table lacks some numbers, such as EDQUOT, and strerror's text is not static. */
static struct wording word_rare(int error) {
#if __GLIBC__ > 2 || (__GLIBC__ == 2 && __GLIBC_MINOR__ >= 32)
  const int number = error < VD_ERRNO(0) ? VD_ERRNO(0) - error : 0;
  if (number > 0 && strerrorname_np(number))
    return (struct wording){strerrorname_np(number), strerrordesc_np(number)};
#endif
  (void)error;
  return (struct wording){"?", "unknown error"};
}

static struct wording word(int error) {
  switch (error) {
#define OURS(name, value, message) \
  case name:                       \
    return (struct wording){#name, message};
    VD_ERRORS(OURS)
    /* uv_strerror would leak a string for each number that it does not know. */
#define SYSTEM(name, message) \
  case VD_ERRNO(-UV_##name):  \
    return (struct wording){#name, message};
    UV_ERRNO_MAP(SYSTEM)
  case 0:
    return (struct wording){"OK", "success"};
  default:
    return word_rare(error);
  }
}

const char *vd_strerror(int error) {
  return word(error).message;
}

const char *vd_error_name(int error) {
  return word(error).name;
}
