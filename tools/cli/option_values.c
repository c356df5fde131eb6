/* Counts, times, sizes and lists of words, with their errors. */
#include "tools/cli/option_values.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/size.h"
#include "tools/cli/misspelling.h"
#include "tools/comma_list.h"

bool option_count(const struct command *command, const char *option, const char *text,
                  uint64_t least, uint64_t most, uint64_t *value) {
  if (!text || (vd__count_parse(text, value) && *value >= least && *value <= most))
    return true;
  if (most == UINT64_MAX)
    return !complain_of_usage(command, "%s takes a whole number from %" PRIu64 ", and not `%s`",
                              option, least, text);
  return !complain_of_usage(command,
                            "%s takes a number from %" PRIu64 " to %" PRIu64 ", and not `%s`",
                            option, least, most, text);
}

bool option_duration(const struct command *command, const char *option, const char *text,
                     vd_duration least, vd_duration *value) {
  return !text || (vd__duration_parse(text, value) && *value >= least) ||
         !complain_of_usage(command, "%s takes a time such as 500ms, 10s or 5m, and not `%s`",
                            option, text);
}

bool option_memory(const struct command *command, const char *option, const char *text,
                   uint64_t *bytes) {
  return !text || (vd__size_parse(text, bytes) && *bytes >= 1 << 20) ||
         !complain_of_usage(command, "%s takes a size from 1M, such as 500M or 2G, and not `%s`",
                            option, text);
}

bool option_words(const struct command *command, const char *option, const char *const *lists,
                  const char *const *names, size_t name_count, unsigned *bits) {
  for (; lists && *lists; lists++) {
    for (struct comma_list list = {.rest = *lists}; comma_list_next(&list);) {
      size_t i = 0;
      while (i < name_count && !(names[i] && comma_list_is_at(&list, names[i], strncasecmp)))
        i++;
      if (i == name_count)
        return !refuse_word(command, option, list.item, list.length, names, name_count);
      *bits |= 1U << i;
    }
  }
  return true;
}

bool option_new_trace(const char *path) {
  if (!path)
    return true;
  const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0)
    return errno == EEXIST ? !complain("%s exists, and a trace is never overwritten", path)
                           : !complain("cannot create %s: %s", path, strerror(errno));
  (void)close(file);
  (void)unlink(path);
  return true;
}
