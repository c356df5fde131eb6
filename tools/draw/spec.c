/* Frames the picture of a spec with its header, and chooses the kind of picture. */
#include "tools/draw/spec.h"

#include "tools/draw/drawing.h"

static void label_header(struct dot_label *label, const struct spec *spec) {
  static const char *const scopes[] = {
      [SPEC_CLASS] = "for", [SPEC_COMPONENT] = "for component", [SPEC_INSIDE] = "inside"};
  struct text line = {0};
  vd__text_printf(&line, "spec %s", spec->name);
  if (spec->subject)
    vd__text_printf(&line, " %s %s", scopes[spec->scope], spec->subject->name);
  dot_label_take(label, DOT_STRONG, 0, &line);

  const variable_array *keys = &spec->automaton->keys;
  for (size_t i = 0; i < keys->count; i++) {
    vd__text_printf(&line, "%s%s: ", i == 0 ? "each (" : ", ", keys->items[i]->name);
    vd__type_print(&line, keys->items[i]->type);
    vd__text_add(&line, i + 1 == keys->count ? ")" : "");
  }
  dot_label_take(label, DOT_PLAIN, 0, &line);
}

void draw_spec(struct dot *dot, const struct spec *spec, bool is_brief) {
  const struct drawing drawing = {dot, spec->automaton, is_brief};
  struct dot_label header = {0};
  label_header(&header, spec);
  dot_begin_group(dot, &header);
  if (spec->automaton->states.items[0].name)
    draw_states(&drawing);
  else
    draw_flow(&drawing);
  dot_end(dot);
}
