/* Loads .vd files that import one another. An input is their texts, with form feeds between. */
#include <sys/stat.h>

#include "tests/fuzz/unit.h"

static const char *const names[] = {"a.vd", "b.vd", "c.vd", "vedette/d.vd", "vedette/io.vd"};
static char directory[] = P_tmpdir "/vedette-fuzz-XXXXXX";

static struct text path_of(const char *name) {
  struct text path = {0};
  vd__text_printf(&path, "%s/%s", directory, name);
  return path;
}

static void remove_file(const char *name) {
  struct text path = path_of(name);
  (void)remove(vd__text_string(&path));
  vd__text_free(&path);
}

static void write_file(const char *name, const uint8_t *bytes, size_t size) {
  struct text path = path_of(name);
  FILE *file = fopen(vd__text_string(&path), "we");
  REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
  vd__text_free(&path);
}

__attribute__((constructor)) static void make_directories(void) {
  REQUIRE(mkdtemp(directory));
  struct text path = path_of("vedette");
  REQUIRE(mkdir(vd__text_string(&path), S_IRWXU) == 0);
  vd__text_free(&path);
}

__attribute__((destructor)) static void remove_directories(void) {
  remove_file("vedette");
  (void)remove(directory);
}

/* Whether it could spell a path that leads out of the directory. */
static bool may_stray(const uint8_t *data, size_t size) {
  return memchr(data, '\\', size) || memmem(data, size, "\"/", 2) || memmem(data, size, "../", 3);
}

static void load(const char *path) {
  struct text error = {0};
  struct unit *unit = vd__unit_load(path, NULL, &error);
  require_reason(!unit, &error);
  if (!unit)
    return;
  lint(unit);
  write_code(unit);
  struct unit *fitted = vd__unit_load(path, unit->schema, &error);
  require_reason(!fitted, &error);
  vd__unit_free(fitted);
  vd__unit_free(unit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (may_stray(data, size))
    return 0;
  size_t count = 0;
  for (const uint8_t *at = data, *end = data + size; at < end && count < COUNT_OF(names);) {
    const uint8_t *stop = memchr(at, '\f', (size_t)(end - at)) ?: end;
    write_file(names[count++], at, (size_t)(stop - at));
    at = stop + (stop < end);
  }
  struct text first = path_of(names[0]);
  load(vd__text_string(&first));
  vd__text_free(&first);
  while (count > 0)
    remove_file(names[--count]);
  return 0;
}
