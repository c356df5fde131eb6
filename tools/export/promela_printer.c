/* Strings, names and lines of Promela. */
#include "tools/export/promela_printer.h"

#include <string.h>
#include <xxhash.h>

#include "tools/out_of_memory.h"

enum { LONGEST_NAME = 48 };

void promela_refuse(struct printer *printer, struct span span, const char *what) {
  if (printer->has_refused)
    return;
  struct text message = {0};
  vd__text_printf(&message, "Promela export does not take %s", what);
  vd__diagnose(printer->error, span.source ? span : printer->model->main->span,
               vd__text_string(&message));
  vd__text_free(&message);
  printer->has_refused = true;
}

void promela_need_memory(struct printer *printer, bool has_it) {
  if (!has_it && !printer->has_refused)
    printer->has_refused = !fail_for_memory(printer->error);
}

const char *promela_format(struct printer *printer, const char *format, ...) {
  if (printer->has_refused)
    return "";
  struct text text = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&text, format, arguments);
  va_end(arguments);
  if (text.length > LONGEST_INLINE)
    promela_refuse(printer, printer->place, "an expression as long as this one");
  const char *kept = vd__arena_string(&printer->arena, vd__text_string(&text), text.length);
  promela_need_memory(printer, kept && !text.failed);
  vd__text_free(&text);
  return kept ? kept : "";
}

void promela_line(struct printer *printer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vd__text_printf(printer->out, "%*s", 2 * printer->indentation, "");
  vd__text_vprintf(printer->out, format, arguments);
  vd__text_add(printer->out, "\n");
  va_end(arguments);
}

static uint64_t hash_of(const char *name) {
  return XXH3_64bits(name, strlen(name)) | 1;
}

const char *promela_name(struct printer *printer, const void *thing, const char *wish) {
  const char *name = table_get(&printer->names, (uintptr_t)thing);
  if (name)
    return name;
  char plain[LONGEST_NAME + 1] = {0};
  for (size_t i = 0; i < LONGEST_NAME && wish[i]; i++) {
    const bool is_letter = (wish[i] | ' ') >= 'a' && (wish[i] | ' ') <= 'z';
    plain[i] = (char)(is_letter || (wish[i] >= '0' && wish[i] <= '9') ? wish[i] : '_');
  }
  name = promela_format(printer, "%s", plain);
  for (unsigned i = 2; !printer->has_refused && table_find(&printer->taken, hash_of(name)); i++)
    name = promela_format(printer, "%s_%u", plain, i);
  char *kept = vd__arena_string(&printer->arena, name, strlen(name));
  promela_need_memory(printer, kept && vd__table_put_number(&printer->taken, hash_of(name), 1) &&
                                   vd__table_put(&printer->names, (uintptr_t)thing, kept));
  return name;
}

size_t promela_size(struct printer *printer, const struct type *type, struct span span) {
  type = scalar_of(type);
  if (type->kind == TYPE_FLOAT)
    promela_refuse(printer, span, "`float` or `double`");
  if (type->kind == TYPE_BOOL || type->kind == TYPE_REFERENCE ||
      (type->low >= 0 && type->high <= UINT8_MAX))
    return sizeof(uint8_t);
  return type->low >= INT16_MIN && type->high <= INT16_MAX ? sizeof(int16_t) : sizeof(int32_t);
}

const char *promela_type(size_t size) {
  if (size <= sizeof(uint8_t))
    return "byte";
  return size == sizeof(int16_t) ? "short" : "int";
}

const char *promela_declaration(struct printer *printer, const char *name, const struct type *type,
                                struct span span) {
  return promela_format(printer, "%s %s%s", promela_type(promela_size(printer, type, span)), name,
                        type->kind == TYPE_ARRAY ? promela_format(printer, "[%u]", type->width)
                                                 : "");
}
