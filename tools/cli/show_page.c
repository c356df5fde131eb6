/* `vedette show --html`: checks a trace, chooses what a page has room for, and writes the page. */
#include "tools/cli/show_page.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/cli/option_values.h"
#include "tools/cli/spec_file.h"
#include "tools/input/trace_file.h"
#include "tools/out_of_memory.h"
#include "tools/page/page.h"
#include "tools/view/conclusion.h"
#include "tools/view/words.h"

static bool check_events(struct trace_file *trace, const struct unit *unit,
                         struct page_verdict *verdict, struct text *error) {
  struct checker *checker = vd__checker_create(
      unit, (struct checker_options){.lane_count = 1,
                                     .lacks_beginning = !trace_file_has_beginning(trace),
                                     .worded_repeats = FINDINGS_KEPT_PER_PLACE,
                                     .omits_texts = true});
  if (!checker)
    return fail_for_memory(error);
  struct checker_lane *lane = vd__checker_lane(checker, 0);
  enum reader_status status;
  do {
    status = trace_file_check(trace, lane);
    for (struct finding *finding; (finding = vd__checker_take_finding(lane)); free(finding))
      if (verdict->spec_path)
        page_verdict_add(verdict, unit, finding);
  } while (status == READER_EVENT);

  if (status == READER_FAILED)
    vd__text_add(error, vd__text_string(&trace->error));
  else
    trace_file_doubt(trace, status == READER_CUT, &verdict->doubt);
  verdict->event_count = trace->event_count;
  if (verdict->spec_path)
    verdict->name = verdict_name(conclusion_verdict(
        &(struct conclusion){.checker = checker, .doubt = verdict->doubt.bytes}));
  vd__checker_free(checker);
  return status != READER_FAILED;
}

/* With no spec, this only counts the events. */
static bool check_trace(const char *path, struct page_verdict *verdict, struct text *error) {
  struct trace_file trace;
  if (!trace_file_open(&trace, path))
    return false;
  const struct unit *declarations = trace_file_declarations(&trace);
  struct unit *unit =
      verdict->spec_path ? vd__unit_load(verdict->spec_path, declarations->schema, error) : NULL;
  if (unit)
    warn_of_specs(unit, verdict->spec_path);
  const bool is_checked = (unit || !verdict->spec_path) &&
                          check_events(&trace, unit ? unit : declarations, verdict, error);
  vd__unit_free(unit);
  trace_file_close(&trace);
  return is_checked;
}

bool show_page(const char *path, const struct page_request *request, struct selection *selection,
               FILE *out, struct text *error) {
  struct page_verdict verdict = {.spec_path = request->spec_path};
  struct essentials essentials = {.most = PAGE_EVENTS_BY_DEFAULT};
  uint64_t omitted_count = 0;
  bool is_shown = option_count(&show_command, "--max-events", request->most_events, 1,
                               PAGE_EVENTS_AT_MOST, &essentials.most) &&
                  check_trace(path, &verdict, error);
  essentials.set.last = MIN(verdict.event_count, selection->last);
  if (is_shown && essentials.set.last >= MAX(selection->first, 1) + essentials.most)
    is_shown =
        show_pass_and_free(path, selection, essentials_view(&verdict, &essentials), out, error);
  if (is_shown)
    is_shown = show_pass_and_free(path, selection, page_view(&verdict, &essentials, &omitted_count),
                                  out, error);
  if (is_shown && omitted_count > 0 && !was_interrupted())
    complain("note: the page leaves out %" PRIu64 " event%s, to stay within --max-events %" PRIu64,
             omitted_count, plural(omitted_count), essentials.most);
  free(essentials.set.words);
  page_verdict_free(&verdict);
  return is_shown;
}
