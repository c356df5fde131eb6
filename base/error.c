/* Names and descriptions of the error codes. */
#include "vedette/error.h"

const char *vd_strerror(int error) {
  switch (error) {
#define DESCRIBE(name, value, message) \
  case name:                           \
    return message;
    VD_ERRORS(DESCRIBE)
  case 0:
    return "success";
  default:
    return "unknown error";
  }
}

const char *vd_error_name(int error) {
  switch (error) {
#define NAME(name, value, message) \
  case name:                       \
    return #name;
    VD_ERRORS(NAME)
  case 0:
    return "OK";
  default:
    return "?";
  }
}
