/* Loads a unit: reads its files, follows their imports, and runs the stages of the compiler. */
#include "monitor/lang/unit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "monitor/lang/typing/declare.h"
#include "monitor/lang/typing/typing.h"

enum { FILE_LIMIT = LIMIT_FILE_MEBIBYTES << 20 };

/* The text of the library's file, which embed.sh defines. */
extern const char vd__library_text[];

/* It lives in its own arena. */
struct owned_unit {
  struct unit unit;
  struct arena arena;
};

struct file {
  struct unit_file file;
  struct reach reach;
  dev_t device; /* with `inode`, its identity however its path is spelled */
  ino_t inode;
  bool is_complete; /* its imports are loaded, so importing it closes no cycle */
};

struct loader {
  struct compiler compiler;
  const vd_bytes *text; /* what to load in place of a file, or NULL */
  struct design_request request;
  bool wants_only_declarations;
  ARRAY(struct file *) opened;
  ARRAY(const struct unit_file *) completed;
  struct file *library; /* NULL until it is imported */
  unsigned import_depth;
};

/* `import` is where the file was asked for, and has no source for the first. */
static _Noreturn void reject_file(struct compiler *compiler, struct span import, const char *path,
                                  const char *cause) {
  if (!import.source)
    vd__reject(compiler, import, "%s", cause);
  vd__text_clear(&compiler->scratch);
  vd__text_quote(&compiler->scratch, path, strlen(path));
  vd__reject(compiler, import, "cannot import %s: %s", vd__keep_scratch(compiler), cause);
}

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
  return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static const char *why_not_source(const char *bytes, size_t length) {
  _Static_assert(LIMIT_FILE_MEBIBYTES == 4, "the message below states the limit");
  if (starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF"))
    return "the file is in UTF-16: save it as UTF-8";
  if (length > 0 && memchr(bytes, '\0', MIN(length, FILE_LIMIT)))
    return "the file holds NUL bytes, so it is binary or UTF-16, and not text in UTF-8";
  return length > FILE_LIMIT ? "the file is larger than 4 MiB" : NULL;
}

/* A copy without a byte order mark, and with plain newlines. */
static struct source make_source(struct compiler *compiler, struct span import, const char *path,
                                 const char *bytes, size_t length) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  const char *cause = why_not_source(bytes, length);
  if (cause)
    reject_file(compiler, import, path, cause);
  char *clean = NEW_ARRAY(compiler, char, length + 1);
  size_t kept = 0;
  const size_t start = starts_with(bytes, length, byte_order_mark) ? strlen(byte_order_mark) : 0;
  for (size_t i = start; i < length; i++) {
    if (bytes[i] != '\r')
      clean[kept++] = bytes[i];
    else if (!starts_with(bytes + i, length - i, "\r\n"))
      clean[kept++] = '\n';
  }
  const char *name = vd__compiler_copy(compiler, path, strlen(path) + 1);
  return (struct source){.name = name, .bytes = clean, .length = kept};
}

static struct file *add_file(struct loader *loader, struct source source, struct span import) {
  if (loader->opened.count == LIMIT_FILES)
    vd__reject(&loader->compiler, import, "a unit has at most %d files", LIMIT_FILES);
  struct file *file = NEW(&loader->compiler, struct file,
                          .reach = {.source = source, .file = loader->opened.count});
  file->file.source = &file->reach.source;
  APPEND(&loader->compiler, &loader->opened, file);
  return file;
}

/* Reads until just past the limit. Returns 0 or an errno. */
static int read_file(const char *path, struct text *contents) {
  FILE *stream = fopen(path, "re");
  if (!stream)
    return errno;
  char chunk[4096];
  size_t length;
  while (contents->length <= FILE_LIMIT && !contents->failed &&
         (length = fread(chunk, 1, sizeof chunk, stream)) > 0)
    vd__text_append(contents, chunk, length);
  const int error = contents->failed ? ENOMEM : ferror(stream) ? errno : 0;
  fclose(stream);
  return error;
}

const struct source *vd__read_source(struct compiler *compiler, const char *path) {
  struct text *contents = &compiler->scratch;
  compiler->path = path;
  const int error = read_file(path, contents);
  if (error)
    reject_file(compiler, (struct span){0}, path, strerror(error));
  const struct source source =
      make_source(compiler, (struct span){0}, path, contents->bytes, contents->length);
  vd__text_clear(contents);
  return vd__compiler_copy(compiler, &source, sizeof source);
}

static const char *path_beside(struct compiler *compiler, const char *importer, const char *path) {
  const char *slash = strrchr(importer, '/');
  if (slash && path[0] != '/')
    vd__text_append(&compiler->scratch, importer, (size_t)(slash + 1 - importer));
  vd__text_add(&compiler->scratch, path);
  return vd__keep_scratch(compiler);
}

static const struct file *load_import(struct loader *loader, const char *importer,
                                      const struct import_syntax *import);

static void load_source(struct loader *loader, struct file *importer) {
  struct compiler *compiler = &loader->compiler;
  struct unit_file *file = &importer->file;
  const struct file_syntax syntax =
      vd__parse_file(compiler, file->source, file->is_library || loader->text);
  const struct unit_file **imports =
      NEW_ARRAY(compiler, const struct unit_file *, syntax.imports.count);
  file->imports = imports;
  loader->import_depth++;
  for (size_t i = 0; i < syntax.imports.count; i++) {
    const struct import_syntax *import = &syntax.imports.items[i];
    if (loader->text)
      vd__reject(compiler, import->span, "this text is not a file, so it cannot import");
    if (loader->import_depth > LIMIT_IMPORT_DEPTH)
      vd__reject(compiler, import->span, "imports are nested more than %d deep",
                 LIMIT_IMPORT_DEPTH);
    const struct file *imported = load_import(loader, file->source->name, import);
    vd__extend_reach(&importer->reach, &imported->reach);
    size_t place = 0;
    while (place < file->import_count && imports[place] != &imported->file)
      place++;
    if (place == file->import_count)
      imports[file->import_count++] = &imported->file;
  }
  loader->import_depth--;
  APPEND(compiler, &loader->completed, file);
  for (size_t i = 0; i < syntax.declarations.count; i++)
    APPEND(compiler, &compiler->declarations, syntax.declarations.items[i]);
  for (size_t i = 0; i < syntax.events.count; i++)
    APPEND(compiler, &compiler->events, syntax.events.items[i]);
  for (size_t i = 0; i < syntax.specs.count; i++)
    APPEND(compiler, &compiler->specs, syntax.specs.items[i]);
  for (size_t i = 0; i < syntax.maps.count; i++)
    APPEND(compiler, &compiler->maps, syntax.maps.items[i]);
  for (size_t i = 0; i < syntax.networks.count; i++)
    APPEND(compiler, &compiler->networks, syntax.networks.items[i]);
  for (size_t i = 0; i < syntax.properties.count; i++)
    APPEND(compiler, &compiler->properties, syntax.properties.items[i]);
}

static struct source library_source(struct compiler *compiler) {
  return make_source(compiler, (struct span){0}, LIBRARY_FILE_NAME, vd__library_text,
                     strlen(vd__library_text));
}

static struct file *load_library(struct loader *loader, struct span import) {
  if (loader->library)
    return loader->library;
  struct file *file = add_file(loader, library_source(&loader->compiler), import);
  file->file.is_library = true;
  load_source(loader, file);
  file->is_complete = true;
  loader->library = file;
  return file;
}

static struct file *find_opened(const struct loader *loader, const struct stat *status) {
  for (size_t i = 0; i < loader->opened.count; i++) {
    struct file *file = loader->opened.items[i];
    if (file->device == status->st_dev && file->inode == status->st_ino)
      return file;
  }
  return NULL;
}

static struct file *load_file(struct loader *loader, const char *path, struct span import) {
  struct compiler *compiler = &loader->compiler;
  struct stat status;
  if (stat(path, &status) < 0)
    reject_file(compiler, import, path, strerror(errno));
  if (S_ISDIR(status.st_mode))
    reject_file(compiler, import, path, "this is a directory, not a .vd file");
  struct file *file = find_opened(loader, &status);
  if (file && !file->is_complete)
    reject_file(compiler, import, path, "the imports form a cycle");
  if (file)
    return file;

  struct text *contents = &compiler->scratch;
  const int error = read_file(path, contents);
  if (error)
    reject_file(compiler, import, path, strerror(error));
  /* The installed copy is the library's file too, by whatever path it is reached. */
  if (strcmp(vd__text_string(contents), vd__library_text) == 0) {
    vd__text_clear(contents);
    return load_library(loader, import);
  }
  file = add_file(loader, make_source(compiler, import, path, contents->bytes, contents->length),
                  import);
  file->device = status.st_dev;
  file->inode = status.st_ino;
  vd__text_clear(contents);
  load_source(loader, file);
  file->is_complete = true;
  return file;
}

/* Whether a program has a file of its own where the library's would be. One that declares builtin
 * actors is only a copy, perhaps of another version. */
static bool hides_library(struct compiler *compiler, const char *path) {
  struct text *contents = &compiler->scratch;
  const bool is_own =
      read_file(path, contents) == 0 && !strstr(vd__text_string(contents), "\nbuiltin actor ");
  vd__text_clear(contents);
  return is_own;
}

static bool resembles_library(const char *path) {
  return starts_with(path, strlen(path), "vedette/") ||
         strcmp(path, basename(LIBRARY_FILE_NAME)) == 0;
}

static const struct file *load_import(struct loader *loader, const char *importer,
                                      const struct import_syntax *import) {
  struct compiler *compiler = &loader->compiler;
  const char *path = path_beside(compiler, importer, import->path);
  if (strcmp(import->path, LIBRARY_FILE_NAME) == 0 && !hides_library(compiler, path))
    return load_library(loader, import->span);
  if (resembles_library(import->path) && access(path, F_OK) < 0 && errno == ENOENT)
    reject_file(compiler, import->span, path,
                "there is no such file: did you mean \"" LIBRARY_FILE_NAME "\"?");
  return load_file(loader, path, import->span);
}

/* They would all pass, having seen nothing. */
static void refuse_only_log_specs(struct compiler *compiler, const struct unit *unit) {
  for (size_t i = 0; i < unit->spec_count; i++)
    if (!unit->specs[i].is_for_logs)
      return;
  if (unit->spec_count > 0)
    vd__reject(compiler, unit->specs[0].span,
               "every spec here is about the `event`s of a log, which a %s's run does not have",
               vd__schema_is_of_model(compiler->program) ? "model" : "program");
}

/* A string needs no quotes. */
static void redefine(struct loader *loader, struct declaration *constant, const char *text) {
  struct compiler *compiler = &loader->compiler;
  const char *value = strchr(text, '=') + 1;
  struct file *file = add_file(
      loader, make_source(compiler, (struct span){0}, "-D", text, strlen(text)), (struct span){0});
  for (size_t i = 0; i < loader->opened.count; i++)
    vd__extend_reach(&file->reach, &loader->opened.items[i]->reach);
  const struct span start = {file->file.source, (uint32_t)(value - text), .line = 1};
  constant->value =
      constant->value->kind == NODE_STRING && *value != '"'
          ? NEW(compiler, struct node, NODE_STRING, .span = start,
                .literal.string = {file->file.source->bytes + start.offset, strlen(value)})
          : vd__parse_lone_expression(compiler, start);
}

static void apply_definitions(struct loader *loader) {
  const struct compiler *compiler = &loader->compiler;
  for (size_t i = 0; i < loader->request.definition_count; i++) {
    struct definition *definition = &loader->request.definitions[i];
    const char *equals = strchr(definition->text, '=');
    const struct symbol *symbol = equals ? vd__intern(&loader->compiler, definition->text,
                                                      (size_t)(equals - definition->text))
                                         : NULL;
    for (size_t j = 0; j < compiler->declarations.count; j++) {
      struct declaration *declaration = compiler->declarations.items[j];
      if (declaration->kind != DECLARATION_CONST || declaration->name.symbol != symbol)
        continue;
      redefine(loader, declaration, definition->text);
      definition->is_used = true;
    }
  }
}

static void load_files(struct loader *loader) {
  const struct span nowhere = {0};
  const struct file *first = load_file(loader, loader->compiler.path, nowhere);
  if (loader->request.sequel) {
    loader->compiler.path = loader->request.sequel;
    vd__extend_reach(&load_file(loader, loader->request.sequel, nowhere)->reach, &first->reach);
  }
  apply_definitions(loader);
}

static void check_monitors(struct compiler *compiler, struct unit *unit) {
  struct spec *specs = NEW_ARRAY(compiler, struct spec, compiler->specs.count);
  for (size_t i = 0; i < compiler->specs.count; i++) {
    if (!is_monitor(compiler->specs.items[i]))
      continue;
    specs[unit->spec_count] = vd__check_spec(compiler, compiler->specs.items[i]);
    specs[unit->spec_count].index = unit->spec_count;
    unit->spec_count++;
  }
  unit->specs = specs;
  if (compiler->program && !vd__schema_is_of_model(compiler->program))
    return; /* Only a proof has a use for maps. */
  for (size_t i = 0; i < compiler->maps.count; i++)
    vd__check_map(compiler, unit, compiler->maps.items[i]);
}

static struct owned_unit *compile(struct loader *loader) {
  struct compiler *compiler = &loader->compiler;
  const struct span nowhere = {0};
  if (loader->text) {
    const struct source source =
        make_source(compiler, nowhere, compiler->path, loader->text->data, loader->text->size);
    load_source(loader, add_file(loader, source, nowhere));
  } else {
    load_files(loader);
  }
  struct unit unit = {.files = loader->completed.items, .file_count = loader->completed.count};
  if (loader->wants_only_declarations) {
    unit.schema = vd__declare(compiler);
    return NEW(compiler, struct owned_unit, .unit = unit);
  }
  if (compiler->program) {
    /* Constants and functions wait until they are used, since one may name what the program
     * lacks. */
    vd__fit(compiler);
    unit.schema = compiler->program;
    vd__declare_events(compiler, &unit);
  } else {
    unit.schema = vd__declare(compiler);
    vd__declare_events(compiler, &unit);
    vd__check_definitions(compiler);
  }
  check_monitors(compiler, &unit);
  if (compiler->program)
    refuse_only_log_specs(compiler, &unit);
  else
    unit.design = vd__check_design(compiler, unit.specs);
  return NEW(compiler, struct owned_unit, .unit = unit);
}

/* The loader is in the caller's frame, so its contents survive the longjmp. */
static NOINLINE struct owned_unit *try_to_compile(struct loader *loader) {
  if (setjmp(loader->compiler.escape) != 0)
    return NULL;
  return compile(loader);
}

static struct unit *load(struct loader loader, struct text *error) {
  loader.compiler.error = error;
  loader.compiler.path = loader.request.path;
  struct owned_unit *owned = try_to_compile(&loader);
  vd__table_free(&loader.compiler.symbols);
  vd__text_free(&loader.compiler.scratch);
  if (!owned) {
    vd__arena_free(&loader.compiler.arena);
    return NULL;
  }
  owned->arena = loader.compiler.arena;
  return &owned->unit;
}

struct unit *vd__unit_load(const char *path, const struct schema *program, struct text *error) {
  return load((struct loader){.request.path = path, .compiler.program = program}, error);
}

struct unit *vd__unit_load_with_compute(const char *path, const struct schema *program,
                                        struct text *error) {
  return load(
      (struct loader){.request.path = path, .compiler = {.program = program, .has_compute = true}},
      error);
}

struct unit *vd__unit_load_declarations(const char *path, struct text *error) {
  return load((struct loader){.request.path = path, .wants_only_declarations = true}, error);
}

struct unit *vd__unit_load_design(struct design_request request, struct text *error) {
  return load((struct loader){.request = request}, error);
}

struct unit *vd__unit_parse(const char *name, const char *bytes, size_t length,
                            const struct schema *program, struct text *error) {
  return load((struct loader){.request.path = name,
                              .text = &(vd_bytes){bytes, length},
                              .compiler.program = program},
              error);
}

void vd__unit_free(struct unit *unit) {
  if (!unit)
    return;
  struct arena arena = CONTAINER_OF(unit, struct owned_unit, unit)->arena;
  vd__arena_free(&arena);
}
