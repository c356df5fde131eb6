/* Invents the mutants of a site, and puts each change into words. All of them keep types. */
#include "tools/mutate/mutants.h"

#include <stdlib.h>

#include "monitor/lang/typing/types.h"

const struct operator_name operator_names[OPERATOR_COUNT] = {
    [OPERATOR_RSR] = {"RSR", "remove send or receive"},
    [OPERATOR_MMP] = {"MMP", "modify message parameter"},
    [OPERATOR_RMP] = {"RMP", "reorder message parameters"},
    [OPERATOR_MMN] = {"MMN", "modify message name"},
    [OPERATOR_MMR] = {"MMR", "modify message recipient"},
    [OPERATOR_CRT] = {"CRT", "change reference type"},
    [OPERATOR_CST] = {"CST", "change synchronisation type"},
    [OPERATOR_RC] = {"RC", "remove constraint"},
    [OPERATOR_MC] = {"MC", "modify constraint"},
    [OPERATOR_RCD] = {"RCD", "remove creation or deletion"},
    [OPERATOR_MCP] = {"MCP", "modify creation parameter"},
    [OPERATOR_RCP] = {"RCP", "reorder creation parameters"},
};

/* Each goes before the name of the site's message or actor. */
static const char *const site_nouns[] = {
    [VD_SITE_SEND] = "the send of",
    [VD_SITE_CALL] = "the call of",
    [VD_SITE_ASK] = "the ask of",
    [VD_SITE_WAIT] = "the wait for",
    [VD_SITE_AFTER] = "the delayed send of",
    [VD_SITE_EVERY] = "the periodic send of",
    [VD_SITE_REPLY] = "the reply to",
    [VD_SITE_SPAWN] = "the spawn of",
    [VD_SITE_STOP] = "the stop of",
    [VD_SITE_RECEIVE] = "the receive of",
    [VD_SITE_CONSTRAINT] = "the constraint on",
};

struct inventor {
  const struct site *site;
  const char *subject; /* "the send of Account.deposit" */
  unsigned operators;
  mutant_list *mutants;
  bool has_failed;
};

/* A field that is no record, at any depth of them. */
struct leaf {
  const char *name; /* "corner.x" */
  const struct type *type;
  struct mutated_field field;
};

typedef void leaf_visitor(struct inventor *inventor, const struct leaf *leaf);

PRINTF_LIKE(4, 5)
static void add(struct inventor *inventor, enum operator_kind made_by, struct mutation mutation,
                const char *format, ...) {
  if (!(inventor->operators & 1U << made_by))
    return;
  struct text words = {0};
  va_list arguments;
  va_start(arguments, format);
  vd__text_vprintf(&words, format, arguments);
  va_end(arguments);
  mutation.site = inventor->site->key;
  const struct mutant mutant = {.site = inventor->site,
                                .made_by = made_by,
                                .mutation = mutation,
                                .change = vd__text_release(&words),
                                .fate = FATE_UNREACHED};
  if (mutant.change && ARRAY_PUSH(inventor->mutants, mutant))
    return;
  free(mutant.change);
  inventor->has_failed = true;
}

static struct mutated_field field_at(const struct type *type, size_t offset) {
  const bool is_bounded = type->kind == TYPE_RANGE || type->kind == TYPE_ENUM;
  return (struct mutated_field){
      .kind = type->kind,
      .offset = offset,
      .size = type->size,
      .low = is_bounded ? type->low : INT64_MIN,
      .high = is_bounded ? type->high : INT64_MAX,
      .has_buffer = holds_buffer(type),
      .protocol = type->kind == TYPE_REFERENCE ? type->protocol->id : NO_ID,
  };
}

/* What the library is told in text or by an enum is a path, an address, or how to open a file. A
 * change there could empty a file that the program only reads, or reach another machine. */
static bool names_the_outside(const struct site *site, const struct type *type) {
  return site->message && site->message->protocol->is_builtin &&
         (type->kind == TYPE_STRING || type->kind == TYPE_ENUM);
}

static void visit_fields(struct inventor *inventor, const struct fields *fields, size_t base,
                         const char *record, leaf_visitor *visit) {
  for (const struct field *field = fields->items; field < fields->items + fields->count; field++) {
    const size_t offset = base + field->offset;
    struct text path = {0};
    vd__text_printf(&path, "%s%s%s", record, *record ? "." : "", field->name);
    const char *name = vd__text_string(&path);
    if (field->type->kind == TYPE_RECORD)
      visit_fields(inventor, &field->type->fields, offset, name, visit);
    else if (!names_the_outside(inventor->site, field->type))
      visit(inventor, &(struct leaf){name, field->type, field_at(field->type, offset)});
    inventor->has_failed |= path.failed;
    vd__text_free(&path);
  }
}

static void visit_leaves(struct inventor *inventor, leaf_visitor *visit) {
  if (site_payload(inventor->site)->count > 0)
    visit_fields(inventor, site_payload(inventor->site), 0, "", visit);
}

static void add_value(struct inventor *inventor, const struct leaf *leaf, int step,
                      const char *deed) {
  const vd_site_kind kind = inventor->site->kind;
  const enum operator_kind made_by = kind == VD_SITE_SPAWN        ? OPERATOR_MCP
                                     : kind == VD_SITE_CONSTRAINT ? OPERATOR_MC
                                                                  : OPERATOR_MMP;
  add(inventor, made_by,
      (struct mutation){.change = CHANGE_VALUE, .field = leaf->field, .step = step}, "%s %s in %s",
      deed, leaf->name, inventor->subject);
}

static void shift_number(struct inventor *inventor, const struct leaf *leaf) {
  const bool is_number = is_integer(leaf->type) || leaf->type->kind == TYPE_FLOAT;
  if (!is_number || leaf->field.low == leaf->field.high)
    return;
  add_value(inventor, leaf, 1, "add 1 to");
  add_value(inventor, leaf, -1, "subtract 1 from");
}

static void modify_value(struct inventor *inventor, const struct leaf *leaf) {
  static const char *const deeds[TYPE_REFERENCE + 1] = {
      [TYPE_BOOL] = "negate",
      [TYPE_STRING] = "append \"x\" to",
      [TYPE_BYTES] = "append \"x\" to",
      [TYPE_BUFFER] = "drop the last byte of",
      [TYPE_LIST] = "drop the last item of",
      [TYPE_REFERENCE] = "pass another actor as",
  };
  shift_number(inventor, leaf);
  if (leaf->type->kind == TYPE_ENUM && leaf->field.low < leaf->field.high) {
    add_value(inventor, leaf, 1, "pass the next enumerator as");
    add_value(inventor, leaf, -1, "pass the previous enumerator as");
  }
  if (deeds[leaf->type->kind])
    add_value(inventor, leaf, 1, deeds[leaf->type->kind]);
}

static void change_sharing(struct inventor *inventor, const struct leaf *leaf) {
  const struct type *type = leaf->type;
  const struct mutation mutation = {.change = CHANGE_SHARING, .field = leaf->field};
  if (type->kind == TYPE_BUFFER)
    add(inventor, OPERATOR_CRT, mutation, "copy %s instead of moving it in %s", leaf->name,
        inventor->subject);
  else if (is_text(type) || (type->kind == TYPE_LIST && !holds_buffer(type)))
    add(inventor, OPERATOR_CRT, mutation, "alias %s instead of copying it in %s", leaf->name,
        inventor->subject);
}

static void reorder(struct inventor *inventor, enum operator_kind made_by) {
  const struct fields *fields = site_payload(inventor->site);
  for (size_t i = 0; i < fields->count; i++) {
    for (size_t j = i + 1; j < fields->count; j++) {
      const struct field *one = &fields->items[i];
      const struct field *other = &fields->items[j];
      const struct mutation mutation = {.change = CHANGE_ORDER,
                                        .field = field_at(one->type, one->offset),
                                        .other_offset = other->offset};
      if (vd__types_relate(one->type, other->type, TYPES_EQUAL))
        add(inventor, made_by, mutation, "swap %s and %s in %s", one->name, other->name,
            inventor->subject);
    }
  }
}

static bool reads_results(const struct site *site) {
  return (site->kind == VD_SITE_CALL || site->kind == VD_SITE_ASK || site->kind == VD_SITE_WAIT) &&
         site->message->results.count > 0;
}

static void rename_message(struct inventor *inventor) {
  const struct site *site = inventor->site;
  for (size_t i = 0; i < site->protocol->handled_count; i++) {
    const struct message *other = site->protocol->handled[i].message;
    if (other != site->message &&
        vd__fields_relate(&other->parameters, &site->message->parameters, TYPES_EQUAL) &&
        (!reads_results(site) ||
         vd__fields_relate(&other->results, &site->message->results, TYPES_EQUAL)))
      add(inventor, OPERATOR_MMN, (struct mutation){.change = CHANGE_MESSAGE, .message = other->id},
          "change %s to %s in %s", site->message->name, other->name, inventor->subject);
  }
}

/* What the site becomes, or NULL. */
static const char *other_synchrony(const struct site *site) {
  if (site->kind == VD_SITE_SEND)
    return site->visitors == VISITOR_HOST ? "a wait" : "a call";
  if (site->kind == VD_SITE_WAIT)
    return reads_results(site) ? NULL : "a send";
  return site->kind == VD_SITE_CALL ? "an ask" : site->kind == VD_SITE_ASK ? "a call" : NULL;
}

static void add_removal(struct inventor *inventor, enum operator_kind made_by) {
  add(inventor, made_by, (struct mutation){.change = CHANGE_REMOVAL}, "remove %s",
      inventor->subject);
}

static void mutate_sending(struct inventor *inventor) {
  add_removal(inventor, OPERATOR_RSR);
  visit_leaves(inventor, modify_value);
  reorder(inventor, OPERATOR_RMP);
  if (inventor->site->kind != VD_SITE_REPLY) {
    rename_message(inventor);
    add(inventor, OPERATOR_MMR, (struct mutation){.change = CHANGE_RECIPIENT},
        "direct %s to another actor", inventor->subject);
  }
  visit_leaves(inventor, change_sharing);
  if (other_synchrony(inventor->site))
    add(inventor, OPERATOR_CST, (struct mutation){.change = CHANGE_HOLDING}, "turn %s into %s",
        inventor->subject, other_synchrony(inventor->site));
}

static void mutate_site(struct inventor *inventor) {
  switch (inventor->site->kind) {
  case VD_SITE_RECEIVE:
    add_removal(inventor, OPERATOR_RSR);
    break;
  case VD_SITE_CONSTRAINT:
    add_removal(inventor, OPERATOR_RC);
    add(inventor, OPERATOR_MC, (struct mutation){.change = CHANGE_NEGATION}, "negate %s",
        inventor->subject);
    visit_leaves(inventor, shift_number);
    break;
  case VD_SITE_SPAWN:
  case VD_SITE_STOP:
    add_removal(inventor, OPERATOR_RCD);
    visit_leaves(inventor, modify_value);
    reorder(inventor, OPERATOR_RCP);
    break;
  default:
    mutate_sending(inventor);
  }
}

bool invent_mutants(const struct site *site, unsigned operators, mutant_list *mutants) {
  struct text subject = {0};
  vd__text_printf(&subject, "%s %s", site_nouns[site->kind],
                  site->protocol ? site->protocol->name : "an actor");
  if (site->message)
    vd__text_printf(&subject, ".%s", site->message->name);
  struct inventor inventor = {site, vd__text_string(&subject), operators, mutants, subject.failed};
  mutate_site(&inventor);
  vd__text_free(&subject);
  return !inventor.has_failed;
}

void free_cause(struct cause *cause) {
  free(cause->kind);
  free(cause->spec);
  free(cause->message);
}

void free_mutants(mutant_list *mutants) {
  for (size_t i = 0; i < mutants->count; i++) {
    free(mutants->items[i].change);
    free_cause(&mutants->items[i].cause);
  }
  free(mutants->items);
}
