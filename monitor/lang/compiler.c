/* What every stage of loading a unit shares: memory, names and the way out on an error. */
#include "monitor/lang/compiler.h"

#include <string.h>
#include <xxhash.h>

/* It lives in its own arena. */
struct product {
  struct arena arena;
  max_align_t contents[];
};

/* The compiler is in an outer frame, so its contents survive the longjmp. */
static NOINLINE struct product *try_to_compile(struct compiler *compiler, size_t size,
                                               compiler_stages *stages) {
  if (setjmp(compiler->escape) != 0)
    return NULL;
  struct product *product = vd__compiler_allocate(compiler, sizeof *product + size);
  stages(compiler, product->contents);
  return product;
}

void *vd__compile(struct compiler *compiler, size_t size, compiler_stages *stages) {
  struct product *product = try_to_compile(compiler, size, stages);
  vd__table_free(&compiler->symbols);
  vd__text_free(&compiler->scratch);
  if (!product) {
    vd__arena_free(&compiler->arena);
    return NULL;
  }
  product->arena = compiler->arena;
  return product->contents;
}

void vd__product_free(void *product) {
  if (!product)
    return;
  struct arena arena = CONTAINER_OF(product, struct product, contents)->arena;
  vd__arena_free(&arena);
}

void vd__reject(struct compiler *compiler, struct span span, const char *format, ...) {
  struct text message = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&message, format, arguments);
  va_end(arguments);
  if (span.source) {
    vd__diagnose(compiler->error, span, vd__text_string(&message));
  } else {
    vd__text_escape(compiler->error, compiler->path, strlen(compiler->path));
    vd__text_printf(compiler->error, ": error: %s\n", vd__text_string(&message));
  }
  vd__text_free(&message);
  longjmp(compiler->escape, 1);
}

void vd__reject_out_of_memory(struct compiler *compiler) {
  vd__reject(compiler, (struct span){0}, "out of memory");
}

void *vd__compiler_allocate(struct compiler *compiler, size_t size) {
  compiler->allocated += align_up(size, _Alignof(max_align_t));
  if (compiler->allocated > (size_t)LIMIT_UNIT_MEBIBYTES << 20)
    vd__reject(compiler, (struct span){0}, "compiling this takes more than %d MiB",
               LIMIT_UNIT_MEBIBYTES);
  void *memory = vd__arena_allocate(&compiler->arena, size);
  if (!memory)
    vd__reject_out_of_memory(compiler);
  return memory;
}

void *vd__compiler_copy(struct compiler *compiler, const void *original, size_t size) {
  return memcpy(vd__compiler_allocate(compiler, size), original, size);
}

void *vd__compiler_grow(struct compiler *compiler, const void *items, size_t *capacity,
                        size_t item_size) {
  const size_t count = *capacity;
  *capacity = MAX(count * 2, 2);
  void *grown = vd__compiler_allocate(compiler, *capacity * item_size);
  return count > 0 ? memcpy(grown, items, count * item_size) : grown;
}

static char *keep(struct compiler *compiler, const char *bytes, size_t length) {
  return memcpy(NEW_ARRAY(compiler, char, length + 1), bytes, length);
}

char *vd__keep_scratch(struct compiler *compiler) {
  if (compiler->scratch.failed)
    vd__reject_out_of_memory(compiler);
  char *kept = keep(compiler, vd__text_string(&compiler->scratch), compiler->scratch.length);
  vd__text_clear(&compiler->scratch);
  return kept;
}

struct symbol *vd__intern(struct compiler *compiler, const char *bytes, size_t length) {
  const uint64_t hash = XXH3_64bits(bytes, length) | 1;
  struct symbol *first = table_get(&compiler->symbols, hash);
  for (struct symbol *symbol = first; symbol; symbol = symbol->next)
    if (strncmp(symbol->text, bytes, length) == 0 && symbol->text[length] == '\0')
      return symbol;
  struct symbol *symbol =
      NEW(compiler, struct symbol, .text = keep(compiler, bytes, length), .next = first);
  if (!vd__table_put(&compiler->symbols, hash, symbol))
    vd__reject_out_of_memory(compiler);
  return symbol;
}

bool vd__is_builtin_value(const struct symbol *symbol) {
  static const char *const words[] = {"true", "false", "null", "self", "_"};
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (strcmp(symbol->text, words[i]) == 0)
      return true;
  return false;
}

void vd__descend(struct compiler *compiler, struct span span) {
  if (++compiler->nesting > LIMIT_NESTING)
    vd__reject(compiler, span, "this is nested more than %d deep", LIMIT_NESTING);
  compiler->deepest = MAX(compiler->deepest, compiler->nesting);
}

void vd__claim(struct compiler *compiler, struct name name, const char *what) {
  if (name.symbol->group == compiler->group)
    vd__reject(compiler, name.span, "there is already %s named `%s`", what, name.symbol->text);
  name.symbol->group = compiler->group;
}
