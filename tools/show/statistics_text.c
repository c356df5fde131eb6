/* Statistics as people read them. */
#include "tools/show/statistics_text.h"

#include "tools/show/view.h"

enum { LABEL_WIDTH = 16, NUMBER_WIDTH = 10 };

static long long integer_at(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static void print_label(struct text *out, const char *label) {
  vd__text_printf(out, "%-*s", LABEL_WIDTH, label);
}

static void print_drops(struct text *out, json_t *drops) {
  const char *separator = "";
  const char *reason;
  const json_t *count;
  print_label(out, "dropped");
  json_object_foreach(drops, reason, count) {
    vd__text_printf(out, "%s%lld %s", separator, json_integer_value(count), reason);
    separator = ", ";
  }
  vd__text_add(out, "\n");
}

static void print_totals(struct text *out, const json_t *statistics) {
  const json_t *seconds = json_object_get(statistics, "seconds");
  const json_t *density = json_object_get(statistics, "bytes_per_event");
  print_label(out, "events");
  vd__text_printf(out, "%lld\n", integer_at(statistics, "events"));
  if (seconds) {
    print_label(out, "duration");
    vd__text_printf(out, "%.3fs\n", json_real_value(seconds));
  }
  if (density) {
    print_label(out, "size");
    vd__text_printf(out, "%lld bytes, %.2f an event\n", integer_at(statistics, "bytes"),
                    json_real_value(density));
  }
  print_label(out, "most in flight");
  vd__text_printf(out, "%lld", integer_at(statistics, "most_in_flight"));
  if (json_object_get(statistics, "most_in_flight_at"))
    vd__text_printf(out, ", at event %lld", integer_at(statistics, "most_in_flight_at"));
  vd__text_add(out, "\n");
  print_drops(out, json_object_get(statistics, "drops"));
}

static void print_verbs(struct text *out, json_t *verbs) {
  const char *verb;
  const json_t *count;
  if (json_object_size(verbs) > 0)
    vd__text_printf(out, "\n%*s  verb\n", NUMBER_WIDTH, "events");
  json_object_foreach(verbs, verb, count) {
    vd__text_printf(out, "%*lld  %s\n", NUMBER_WIDTH, json_integer_value(count), verb);
  }
}

/* A row's name comes last, so that no width of it upsets the columns. */
static void print_row(struct text *out, json_t *row, const char *name, bool is_heading) {
  const char *key;
  const json_t *value;
  json_object_foreach(row, key, value) {
    if (json_is_integer(value) && is_heading)
      vd__text_printf(out, "%*s  ", NUMBER_WIDTH, key);
    else if (json_is_integer(value))
      vd__text_printf(out, "%*lld  ", NUMBER_WIDTH, json_integer_value(value));
  }
  vd__text_printf(out, "%s\n", is_heading ? name : json_string_value(json_object_get(row, name)));
}

static void print_table(struct text *out, const json_t *rows, const char *name) {
  if (json_array_size(rows) == 0)
    return;
  vd__text_add(out, "\n");
  print_row(out, json_array_get(rows, 0), name, true);
  for (size_t i = 0; i < json_array_size(rows); i++)
    print_row(out, json_array_get(rows, i), name, false);
}

void print_statistics(struct text *out, json_t *statistics) {
  const char *why_cut = json_string_value(json_object_get(statistics, "cut"));
  print_totals(out, statistics);
  print_verbs(out, json_object_get(statistics, "verbs"));
  print_table(out, json_object_get(statistics, "messages"), "message");
  print_table(out, json_object_get(statistics, "classes"), "class");
  print_table(out, json_object_get(statistics, "actors"), "actor");
  if (json_object_get(statistics, "lacks_beginning"))
    vd__text_add(out, "\n" NO_BEGINNING "\n");
  if (why_cut)
    vd__text_printf(out, "\nthe trace is cut: %s\n", why_cut);
}
