/* Compares events by the parts that handlers use as keys. */
#include "monitor/lang/instance/theme.h"

#include "monitor/lang/instance/dispatch.h"

/* `part` may be NULL. */
static struct remnant read_part(const struct note *note, const struct binding *part) {
  if (!part)
    return (struct remnant){0};
  if (part->origin == ORIGIN_TARGET)
    return (struct remnant){.bytes = (const unsigned char *)&note->to, .size = sizeof note->to};
  return vd__note_field(note, part->origin == ORIGIN_RESULTS, part->offset, part->type);
}

/* Visits the topics of the handlers that could have taken a note's event. */
struct topic_walk {
  const struct handler *handler;
  const struct handler *arrivals; /* to go on with, after those for an emit */
  size_t next;
};

static const struct handler *handlers_for(const struct automaton *automaton, enum verb verb,
                                          const struct note *note) {
  const struct trigger *trigger = find_trigger(automaton, verb, note->message);
  return trigger ? trigger->alike : NULL;
}

static struct topic_walk begin_walk(const struct automaton *automaton, const struct note *note) {
  return (struct topic_walk){
      .handler = handlers_for(automaton, note->verb, note),
      .arrivals = note->verb == VERB_EMIT ? handlers_for(automaton, VERB_ARRIVE, note) : NULL};
}

/* NULL at the end. */
static const struct topic *next_topic(struct topic_walk *walk) {
  while (walk->handler || walk->arrivals) {
    if (!walk->handler)
      *walk = (struct topic_walk){.handler = walk->arrivals};
    if (walk->next < walk->handler->topics.count)
      return &walk->handler->topics.items[walk->next++];
    walk->handler = walk->handler->next_alike;
    walk->next = 0;
  }
  return NULL;
}

static bool encloses(struct span outer, struct span inner) {
  return outer.source == inner.source && outer.offset <= inner.offset &&
         inner.offset + inner.length <= outer.offset + outer.length;
}

struct theme vd__theme_of(const struct spec *spec, const struct failure *failure,
                          const struct note *anchor) {
  struct theme theme = {.automaton = spec->automaton};
  struct topic_walk walk = begin_walk(spec->automaton, anchor);
  for (const struct topic *topic; !theme.variable && (topic = next_topic(&walk));) {
    if (!topic->is_whole || (failure->obligation ? topic->variable != failure->obligation->variable
                                                 : !encloses(failure->span, topic->span)))
      continue;
    theme.variable = topic->variable;
    /* An obligation is an entry of the variable itself, whatever that entry holds. */
    const size_t count =
        failure->obligation ? member_type(topic->variable->type)->width : TOPIC_PARTS;
    for (size_t i = 0; i < MIN(count, TOPIC_PARTS); i++)
      theme.parts[i] = read_part(anchor, topic->parts[i]);
  }
  return theme;
}

/* They must agree in all the parts that both events give, of which there must be one. */
static bool has_same_parts(const struct theme *theme, const struct topic *topic,
                           const struct note *note) {
  bool has_common_part = false;
  for (size_t i = 0; i < TOPIC_PARTS; i++) {
    const struct remnant part = read_part(note, theme->parts[i].bytes ? topic->parts[i] : NULL);
    if (part.bytes && !vd__remnants_agree(part, theme->parts[i]))
      return false;
    has_common_part |= part.bytes != NULL;
  }
  return has_common_part;
}

bool vd__is_on_theme(const struct theme *theme, const struct note *note) {
  struct topic_walk walk = begin_walk(theme->automaton, note);
  for (const struct topic *topic; (topic = next_topic(&walk));)
    if (topic->variable == theme->variable && has_same_parts(theme, topic, note))
      return true;
  return false;
}
