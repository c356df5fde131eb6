/* The program's sites: their registration, their keys, and the survey of them. */
#include <sys/resource.h>
#include <unistd.h>
#include <xxhash.h>

#include "runtime/mutate/internal.h"

static vd_site_table *tables;

static struct {
  const struct mutation *mutation;
  struct mutation_notes *notes;
  struct survey *survey;
  struct table places; /* from a key to its index in the survey */
  struct table files;  /* from the address of a file's name to its offset there */
  struct allocation *allocations;
} run;

/* They are chained only so that a leak checker sees none. */
struct allocation {
  struct allocation *next;
  alignas(max_align_t) char bytes[];
};

void vd_register_sites(vd_site_table *table) {
  table->next = tables;
  tables = table;
}

void vd__mutation_run_out(void) {
  run.notes->ran_out = true;
  _exit(VD_EXIT_INCONCLUSIVE);
}

void *vd__mutation_allocate(size_t size) {
  struct allocation *allocation = calloc(1, sizeof *allocation + size);
  if (!allocation)
    vd__mutation_run_out();
  allocation->next = run.allocations;
  run.allocations = allocation;
  return allocation->bytes;
}

void vd__mutation_note_applied(void) {
  run.notes->was_applied = true;
}

/* All but the file. False if the runtime does not know the site's protocol. */
static bool describe(const vd_ctx *cx, const vd_site *site, struct surveyed_site *out) {
  const struct protocol *protocol = site->protocol ? observed_protocol(cx, site->protocol) : NULL;
  const struct message *message = site->message ? observed_message(cx, site->message) : NULL;
  *out = (struct surveyed_site){.line = site->line,
                                .serial = site->serial,
                                .kind = site->kind,
                                .protocol = protocol ? protocol->id : NO_ID,
                                .message = message ? message->id : NO_ID};
  const uint32_t numbers[] = {out->line, out->serial, out->kind, out->protocol, out->message};
  out->key = XXH64(numbers, sizeof numbers, XXH64(site->file, strlen(site->file), 0)) | 1;
  return protocol || !site->protocol;
}

static uint32_t add_text(const char *string) {
  const uint32_t offset = run.notes->text_length;
  const size_t size = strlen(string) + 1;
  if (size > SURVEY_TEXT_LIMIT - offset)
    vd__mutation_run_out();
  memcpy(run.survey->text + offset, string, size);
  run.notes->text_length += (uint32_t)size;
  return offset;
}

static uint32_t add_file(const char *name) {
  if (!table_find(&run.files, (uintptr_t)name) &&
      !vd__table_put_number(&run.files, (uintptr_t)name, add_text(name)))
    vd__mutation_run_out();
  return (uint32_t)table_find(&run.files, (uintptr_t)name)->number;
}

/* A site in a shared library with no generated source is not known until it is reached. */
static struct surveyed_site *find_or_add(const vd_site *site, struct surveyed_site described) {
  const struct table_entry *known = table_find(&run.places, described.key);
  if (known)
    return &run.survey->sites[known->number];
  const uint32_t index = run.notes->site_count;
  if (index == SURVEY_SITE_LIMIT || !vd__table_put_number(&run.places, described.key, index))
    vd__mutation_run_out();
  described.file = add_file(site->file);
  run.survey->sites[index] = described;
  run.notes->site_count++;
  return &run.survey->sites[index];
}

const struct mutation *vd__site_visit(const vd_ctx *cx, const vd_site *site) {
  struct surveyed_site described;
  if (!describe(cx, site, &described))
    return NULL;
  if (run.mutation->change == CHANGE_SURVEY)
    find_or_add(site, described)->visitors |= context_is_host(cx) ? VISITOR_HOST : VISITOR_ACTOR;
  return described.key == run.mutation->site ? run.mutation : NULL;
}

static void survey_declarations(const vd_ctx *host) {
  struct text declarations = {0};
  vd__schema_print(&declarations, program_of(host->runtime)->unit->schema, NULL);
  if (declarations.failed)
    vd__mutation_run_out();
  add_text(vd__text_string(&declarations));
  vd__text_free(&declarations);
}

static void note_peak_memory(void) {
  struct rusage usage;
  if (getrusage(RUSAGE_SELF, &usage) == 0)
    run.notes->peak_memory = (uint64_t)usage.ru_maxrss << 10;
}

static void enrol(vd_ctx *host, const vd_site *site) {
  const bool is_declared = site->kind == VD_SITE_RECEIVE || site->kind == VD_SITE_CONSTRAINT;
  const bool is_survey = run.mutation->change == CHANGE_SURVEY;
  struct surveyed_site described;
  if (!(is_declared ? vd__class_of(site->protocol) != NULL : is_survey) ||
      !describe(host, site, &described))
    return;
  if (is_survey)
    find_or_add(site, described);
  if (is_declared && (is_survey || described.key == run.mutation->site))
    vd__handlers_intercept(host, site);
}

void vd__mutation_begin(vd_ctx *host, const struct mutation *mutation, struct mutation_notes *notes,
                        struct survey *survey) {
  if (mutation->change == CHANGE_NOTHING)
    return;
  host->runtime->is_mutated = true;
  run.mutation = mutation;
  run.notes = notes;
  run.survey = survey;
  if (mutation->change == CHANGE_SURVEY) {
    survey_declarations(host);
    (void)atexit(note_peak_memory);
  }
  if (mutation->change == CHANGE_SHARING)
    vd__handlers_report_releases(host);
  for (const vd_site_table *table = tables; table; table = table->next)
    for (const vd_site *site = table->first; site != table->end; site++)
      enrol(host, site);
}
