/* Loads a unit: follows the imports of its files, and runs the stages of the compiler. */
#include "monitor/lang/unit.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "monitor/lang/file.h"
#include "monitor/lang/typing/declare.h"
#include "monitor/lang/typing/typing.h"

/* The text of the library's file, which embed.sh defines. */
extern const char vd__library_text[];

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

static struct file *add_file(struct loader *loader, struct source source, struct span import) {
  if (loader->opened.count == LIMIT_FILES)
    vd__reject(&loader->compiler, import, "a unit has at most %d files", LIMIT_FILES);
  struct file *file = NEW(&loader->compiler, struct file,
                          .reach = {.source = source, .file = loader->opened.count});
  file->file.source = &file->reach.source;
  APPEND(&loader->compiler, &loader->opened, file);
  return file;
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

#define APPEND_ALL(compiler, array, more)   \
  for (size_t i = 0; i < (more).count; i++) \
  APPEND(compiler, array, (more).items[i])

static void add_contents(struct compiler *compiler, const struct contents *more) {
  struct contents *all = &compiler->contents;
  APPEND_ALL(compiler, &all->declarations, more->declarations);
  APPEND_ALL(compiler, &all->events, more->events);
  APPEND_ALL(compiler, &all->specs, more->specs);
  APPEND_ALL(compiler, &all->maps, more->maps);
  APPEND_ALL(compiler, &all->networks, more->networks);
  APPEND_ALL(compiler, &all->properties, more->properties);
}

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
  add_contents(compiler, &syntax.contents);
}

static struct source library_source(struct compiler *compiler) {
  return vd__make_source(compiler, (struct span){0}, LIBRARY_FILE_NAME, vd__library_text,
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
    vd__reject_file(compiler, import, path, strerror(errno));
  if (S_ISDIR(status.st_mode))
    vd__reject_file(compiler, import, path, "this is a directory, not a .vd file");
  if (import.source && !S_ISREG(status.st_mode)) /* A pipe or a terminal might never end. */
    vd__reject_file(compiler, import, path, "this is not a regular file");
  struct file *file = find_opened(loader, &status);
  if (file && !file->is_complete)
    vd__reject_file(compiler, import, path, "the imports form a cycle");
  if (file)
    return file;

  const struct source source = vd__read_source(compiler, import, path);
  /* The installed copy is the library's file too, by whatever path it is reached. */
  if (strcmp(source.bytes, vd__library_text) == 0)
    return load_library(loader, import);
  file = add_file(loader, source, import);
  file->device = status.st_dev;
  file->inode = status.st_ino;
  load_source(loader, file);
  file->is_complete = true;
  return file;
}

/* Whether a program has a file of its own where the library's would be. One that declares builtin
 * actors is only a copy, perhaps of another version. */
static bool hides_library(struct compiler *compiler, struct span import, const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
         !strstr(vd__read_source(compiler, import, path).bytes, "\nbuiltin actor ");
}

static bool resembles_library(const char *path) {
  return strncmp(path, "vedette/", strlen("vedette/")) == 0 ||
         strcmp(path, basename(LIBRARY_FILE_NAME)) == 0;
}

static const struct file *load_import(struct loader *loader, const char *importer,
                                      const struct import_syntax *import) {
  struct compiler *compiler = &loader->compiler;
  const char *path = path_beside(compiler, importer, import->path);
  if (strcmp(import->path, LIBRARY_FILE_NAME) == 0 && !hides_library(compiler, import->span, path))
    return load_library(loader, import->span);
  if (resembles_library(import->path) && access(path, F_OK) < 0 && errno == ENOENT)
    vd__reject_file(compiler, import->span, path,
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
  struct file *file =
      add_file(loader, vd__make_source(compiler, (struct span){0}, "-D", text, strlen(text)),
               (struct span){0});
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
    for (size_t j = 0; j < compiler->contents.declarations.count; j++) {
      struct declaration *declaration = compiler->contents.declarations.items[j];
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
  struct spec *specs = NEW_ARRAY(compiler, struct spec, compiler->contents.specs.count);
  for (size_t i = 0; i < compiler->contents.specs.count; i++) {
    if (!is_monitor(compiler->contents.specs.items[i]))
      continue;
    specs[unit->spec_count] = vd__check_spec(compiler, compiler->contents.specs.items[i]);
    specs[unit->spec_count].index = unit->spec_count;
    unit->spec_count++;
  }
  unit->specs = specs;
  if (compiler->program && !vd__schema_is_of_model(compiler->program))
    return; /* Only a proof has a use for maps. */
  for (size_t i = 0; i < compiler->contents.maps.count; i++)
    vd__check_map(compiler, unit, compiler->contents.maps.items[i]);
}

static void compile(struct compiler *compiler, void *product) {
  struct loader *loader = CONTAINER_OF(compiler, struct loader, compiler);
  struct unit *unit = product;
  const struct span nowhere = {0};
  if (loader->text) {
    const struct source source =
        vd__make_source(compiler, nowhere, compiler->path, loader->text->data, loader->text->size);
    load_source(loader, add_file(loader, source, nowhere));
  } else {
    load_files(loader);
  }
  unit->files = loader->completed.items;
  unit->file_count = loader->completed.count;
  unit->schema = compiler->program ? compiler->program : vd__declare(compiler);
  if (loader->wants_only_declarations)
    return;
  if (compiler->program)
    vd__fit(compiler);
  vd__declare_events(compiler, unit);
  /* With a program, constants and functions wait until they are used, since one may name what it
   * lacks. */
  if (!compiler->program)
    vd__check_definitions(compiler);
  check_monitors(compiler, unit);
  if (compiler->program)
    refuse_only_log_specs(compiler, unit);
  else
    unit->design = vd__check_design(compiler, unit->specs);
}

static struct unit *load(struct loader loader, struct text *error) {
  loader.compiler.error = error;
  loader.compiler.path = loader.request.path;
  return vd__compile(&loader.compiler, sizeof(struct unit), compile);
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
  vd__product_free(unit);
}
