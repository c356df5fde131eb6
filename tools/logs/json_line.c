/* Parses one line of JSON Lines through jansson, and points errors into it.
 *
 * jansson refuses a whole line for a huge number, a NaN, half a surrogate pair or a repeated key,
 * which do no harm where no field reads them. So such a token is mended in a copy of the line,
 * which is parsed again. */
#include "tools/logs/json_line.h"

#include <ctype.h>

enum {
  FLAGS = JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL,
  MENDS_LIMIT = 64, /* each costs a parse of the line */
};

/* It starts a string that stands in for a value, and follows the later of two equal keys. It is a
 * noncharacter, so no log has it already. */
#define MARK "\xEF\xB7\x90"

/* The number that jansson stopped in or after, or an empty line. Python writes the words here. */
static struct extent find_number(struct extent text, const json_error_t *error) {
  static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
  const char *end = text.start + error->position;
  const char *start = end;
  while (start > text.start && (isalnum((unsigned char)start[-1]) || strchr("+-.", start[-1])))
    start--;
  if (json_error_code(error) == json_error_numeric_overflow)
    return (struct extent){start, end};
  for (size_t i = 0; json_error_code(error) == json_error_invalid_syntax && i < COUNT_OF(words);
       i++)
    if (start < end && strncmp(start, words[i], strlen(words[i])) == 0)
      return (struct extent){start, start + strlen(words[i])};
  return (struct extent){end, end};
}

/* The string that jansson stopped after for an escape that it cannot hold, or an empty extent. */
static struct extent find_string(struct extent text, const json_error_t *error) {
  static const char surrogate[] = "invalid Unicode";
  const char *end = text.start + error->position;
  if (json_error_code(error) != json_error_null_byte_in_key &&
      strncmp(error->text, surrogate, strlen(surrogate)) != 0)
    return (struct extent){end, end};
  const char *start = end - 2;
  while (start > text.start && (*start != '"' || start[-1] == '\\'))
    start--;
  return (struct extent){start, end};
}

/* Appends `text` with the token at the error mended, and never shortened. `serial` makes a key
 * unlike any other. False if that cannot be done. */
static bool mend(struct extent text, const json_error_t *error, size_t serial,
                 struct text *mended) {
  const struct extent string = find_string(text, error);
  const struct extent token = string.start < string.end ? string : find_number(text, error);
  const int length = (int)(token.end - token.start);
  if (json_error_code(error) == json_error_duplicate_key) {
    vd__text_append(mended, text.start, (size_t)(token.end - 1 - text.start));
    vd__text_printf(mended, MARK "%zu\"", serial);
  } else if (length > 0) {
    vd__text_append(mended, text.start, (size_t)(token.start - text.start));
    if (*token.start == '"')
      vd__text_printf(mended, "\"" MARK " %*zu\"", length, serial);
    else
      vd__text_printf(mended, "\"" MARK "%.*s\"", length, token.start);
  } else {
    return false;
  }
  vd__text_append(mended, token.end, (size_t)(text.end - token.end));
  return !mended->failed;
}

static bool fail_to_parse(const struct json_line *line, const json_error_t *error, size_t added) {
  const size_t length = (size_t)(line->line.end - line->line.start);
  const size_t after = (size_t)MAX(error->position, 0);
  const bool is_unfinished = json_error_code(error) == json_error_premature_end_of_input;
  const bool is_at_next = is_unfinished || json_error_code(error) == json_error_invalid_utf8;
  const size_t back = added + !is_at_next;
  struct text message = {0};
  if (json_error_code(error) == json_error_stack_overflow) {
    vd__text_printf(&message, "the record nests deeper than %d levels", JSON_PARSER_MAX_DEPTH);
  } else {
    /* jansson ends its reason with the token at fault. */
    const char *quote = line->batch->has_secrets ? strstr(error->text, " near '") : NULL;
    vd__text_add(&message, "invalid JSON: ");
    vd__text_escape(&message, error->text,
                    quote ? (size_t)(quote - error->text) : strlen(error->text));
  }
  if (is_unfinished)
    vd__text_add(&message, "; each record must be whole on one line, as `jq -c .` writes it");
  return batch_fail_with(line->batch, line->line.start + MIN(after - MIN(back, after), length), 0,
                         &message);
}

static bool parse_mended(struct json_line *line, json_error_t *error) {
  struct text copy = {0};
  struct extent text = line->line;
  for (size_t count = 0; !line->object && count < MENDS_LIMIT; count++) {
    struct text mended = {0};
    if (!mend(text, error, count, &mended)) {
      vd__text_free(&mended);
      break;
    }
    vd__text_free(&copy);
    copy = mended;
    text = (struct extent){copy.bytes, copy.bytes + copy.length};
    line->object = json_loadb(copy.bytes, copy.length, FLAGS, error);
  }
  const size_t added = (size_t)((text.end - text.start) - (line->line.end - line->line.start));
  vd__text_free(&copy);
  return line->object || fail_to_parse(line, error, added);
}

bool json_line_parse(struct json_line *line) {
  const char *start = line->line.start;
  const char *first = *start == '{' ? start : start + strspn(start, " \t");
  if (*first != '{')
    return batch_fail(line->batch, first, 0,
                      *first == '[' ? "JSON Lines has one object on each line, and no array around "
                                      "them; `jq -c '.[]'` converts an array"
                                    : "JSON Lines has one object on each line, and this is none; "
                                      "remove it, start it with #, or pass the right --format");
  json_error_t error;
  line->object = json_loadb(start, (size_t)(line->line.end - start), FLAGS, &error);
  line->is_mended = !line->object;
  return line->object || parse_mended(line, &error);
}

static const char *after_mark(const char *text) {
  return strncmp(text, MARK, strlen(MARK)) == 0 ? text + strlen(MARK) : NULL;
}

const char *json_line_unmend(const json_t *value) {
  const char *written = json_is_string(value) ? after_mark(json_string_value(value)) : NULL;
  return written && *written == ' ' ? "" : written;
}

bool json_line_repeats(const struct json_line *line, json_t *object, const char *key) {
  if (!line->is_mended)
    return false;
  const char *other;
  const json_t *value;
  json_object_foreach(object, other, value) {
    if (strncmp(other, key, strlen(key)) == 0 && after_mark(other + strlen(key)))
      return true;
  }
  return false;
}

/* Has jansson read the value at `*at`, and moves past it and the punctuation that follows. */
static json_t *take_value(const char **at, const char *end, struct extent *written) {
  json_error_t error;
  json_t *value = json_loadb(
      *at, (size_t)(end - *at),
      JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
  *written = (struct extent){*at, *at + (value ? error.position : 0)};
  *at = written->end + strspn(written->end, " \t:,");
  return value;
}

/* Values do not remember where they were written, so this walks the line member by member. */
static struct extent locate(struct extent line, const char *key) {
  const char *at = line.start + strspn(line.start, " \t{");
  struct extent found = line;
  for (bool is_going = true; is_going;) {
    struct extent written;
    json_t *name = take_value(&at, line.end, &written);
    json_t *value = take_value(&at, line.end, &written);
    if (json_is_string(name) && strcmp(json_string_value(name), key) == 0)
      found = written;
    is_going = name && value;
    json_decref(name);
    json_decref(value);
  }
  return found;
}

bool json_line_fail(const struct json_line *line, const char *key, struct text *message) {
  const struct extent place = key ? locate(line->line, key) : line->line;
  return batch_fail_with(line->batch, place.start, (size_t)(place.end - place.start), message);
}
