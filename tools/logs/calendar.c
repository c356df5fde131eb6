/* Reads the dates and times of ISO 8601 and RFC 3339. */
#include "tools/logs/calendar.h"

#include <string.h>

static bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static bool take(const char **at, char byte) {
  const bool is_there = **at == byte;
  *at += is_there;
  return is_there;
}

static bool take_digits(const char **at, int count, int64_t most, int64_t *value) {
  for (*value = 0; count > 0; count--, ++*at) {
    if (!is_digit(**at))
      return false;
    *value = *value * 10 + (**at - '0');
  }
  return *value <= most;
}

static int64_t leap_years_before(int64_t year) {
  return (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

/* This does not use timegm, which takes a lock and accepts the 31st of February. */
static bool take_date(const char **at, int64_t *days) {
  static const int64_t days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
  int64_t year;
  int64_t month;
  int64_t day;
  if (!take_digits(at, 4, 9999, &year))
    return false;
  const bool has_dashes = take(at, '-');
  if (!take_digits(at, 2, 12, &month) || take(at, '-') != has_dashes ||
      !take_digits(at, 2, 31, &day) || year == 0 || month == 0 || day == 0)
    return false;
  const bool is_leap = leap_years_before(year + 1) > leap_years_before(year);
  *days = (year - 1970) * 365 + leap_years_before(year) - leap_years_before(1970) +
          days_before[month - 1] + (is_leap && month > 2) + day - 1;
  return day <= days_before[month] - days_before[month - 1] + (is_leap && month == 2);
}

static bool take_fraction(const char **at, int64_t *nanoseconds) {
  const char *start = *at;
  for (int64_t worth = 100000000; is_digit(**at); worth /= 10, ++*at)
    *nanoseconds += (**at - '0') * worth;
  return *at > start;
}

/* A leap second counts as the first of the next minute. */
static bool take_time_of_day(const char **at, struct calendar_time *time) {
  int64_t hour;
  int64_t minute;
  int64_t second = 0;
  if (!take_digits(at, 2, 23, &hour))
    return false;
  const bool has_colons = take(at, ':');
  if (!take_digits(at, 2, 59, &minute))
    return false;
  if (has_colons ? take(at, ':') : is_digit(**at)) {
    if (!take_digits(at, 2, 60, &second))
      return false;
    if ((take(at, '.') || take(at, ',')) && !take_fraction(at, &time->nanoseconds))
      return false;
  }
  time->seconds += (hour * 60 + minute) * 60 + second;
  return true;
}

static bool read_zone(const char *at, struct calendar_time *time) {
  take(&at, ' ');
  if (*at != '+' && *at != '-')
    return *at == '\0' || strcasecmp(at, "Z") == 0 || strcmp(at, "UTC") == 0;
  const int64_t sign = *at++ == '+' ? 1 : -1;
  int64_t hours;
  int64_t minutes = 0;
  if (!take_digits(&at, 2, 23, &hours))
    return false;
  if ((take(&at, ':') || is_digit(*at)) && !take_digits(&at, 2, 59, &minutes))
    return false;
  time->seconds -= sign * (hours * 60 + minutes) * 60;
  return *at == '\0';
}

bool calendar_read(const char *text, struct calendar_time *time) {
  int64_t days;
  if (!take_date(&text, &days))
    return false;
  *time = (struct calendar_time){.seconds = days * 24 * 60 * 60};
  return *text == '\0' || ((take(&text, 'T') || take(&text, 't') || take(&text, ' ')) &&
                           take_time_of_day(&text, time) && read_zone(text, time));
}
