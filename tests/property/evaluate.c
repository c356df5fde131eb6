/* The reference's values and expressions. After a failure the result means nothing. */
#include <string.h>

#include "reference.h"

bool same_key(struct datum left, struct datum right) {
  return left.number == right.number && left.word == right.word;
}

size_t count_copies(struct datum collection, struct datum key) {
  size_t copies = 0;
  for (size_t i = 0; i < collection.count; i++)
    copies += same_key(collection.items[i].key, key);
  return copies;
}

size_t find_oldest(struct datum collection, struct datum key) {
  size_t index = 0;
  while (index < collection.count && !same_key(collection.items[index].key, key))
    index++;
  return index;
}

bool same_datum(const struct sort *sort, struct datum left, struct datum right) {
  if (!same_key(left, right) || left.count != right.count)
    return false;
  for (size_t i = 0; i < left.count; i++) {
    const struct item *item = &left.items[i];
    if (count_copies(left, item->key) != count_copies(right, item->key))
      return false;
    if (sort->shape == QUEUE && !same_key(item->key, right.items[i].key))
      return false;
    if (sort->shape == MAP &&
        !same_datum(sort->mapped, item->mapped, right.items[find_oldest(right, item->key)].mapped))
      return false;
  }
  return true;
}

/* Replaces an item, or appends it if `index` is the count. */
struct datum with_item(struct datum collection, size_t index, struct item item) {
  struct item *items = allocate((collection.count + 1) * sizeof *items);
  for (size_t i = 0; i < collection.count; i++)
    items[i] = collection.items[i];
  items[index] = item;
  return (struct datum){.count = MAX(collection.count, index + 1), .items = items};
}

struct datum without_item(struct datum collection, size_t index) {
  struct item *items = allocate(collection.count * sizeof *items);
  size_t count = 0;
  for (size_t i = 0; i < collection.count; i++)
    if (i != index)
      items[count++] = collection.items[i];
  return (struct datum){.count = count, .items = items};
}

struct datum with_entry(const struct sort *sort, struct datum collection, struct datum key) {
  const bool has_it = sort->shape == SET && count_copies(collection, key) > 0;
  mark_if(has_it, ENTRY_ADDED_AGAIN);
  return has_it ? collection : with_item(collection, collection.count, (struct item){.key = key});
}

struct datum without_entries(struct datum collection, struct datum unwanted) {
  for (size_t i = 0; i < unwanted.count; i++)
    collection = without_item(collection, find_oldest(collection, unwanted.items[i].key));
  return collection;
}

void fail(struct reference *reference, enum mark failure) {
  if (!reference->has_failed)
    reference->failure = failure;
  reference->has_failed = true;
}

static struct datum number(int64_t value) {
  return (struct datum){.number = value};
}

static struct datum calculate(struct reference *reference, enum term_kind kind, __int128 left,
                              __int128 right) {
  __int128 exact = 0;
  if (kind == TERM_ADD)
    exact = left + right;
  else if (kind == TERM_SUBTRACT)
    exact = left - right;
  else if (kind == TERM_MULTIPLY)
    exact = left * right;
  else if (right == 0)
    fail(reference, FOUND_DIVISION);
  else
    exact = kind == TERM_DIVIDE ? left / right : left % right;
  if (exact < INT64_MIN || exact > INT64_MAX)
    fail(reference, FOUND_OVERFLOW);
  return number((int64_t)exact);
}

static struct datum look_up(struct reference *reference, const struct sort *sort, struct datum map,
                            struct datum key) {
  const size_t index = find_oldest(map, key);
  if (index < map.count)
    return map.items[index].mapped;
  mark_if(sort->fallback != 0, DEFAULT_READ);
  if (!sort->fallback && !sort->mapped->key)
    fail(reference, FOUND_MISSING);
  return number(sort->fallback);
}

static struct datum quantify(struct reference *reference, const struct term *term,
                             struct datum collection) {
  int64_t sum = 0;
  for (size_t i = 0; i < collection.count; i++) {
    reference->life->slots[term->slot->index] = collection.items[i].key;
    sum += evaluate(reference, term->right).number;
  }
  if (term->kind == TERM_SUM)
    return number(sum);
  return number(term->kind == TERM_EXISTS ? sum > 0 : sum == (int64_t)collection.count);
}

static struct datum find_extreme(struct reference *reference, enum term_kind kind,
                                 struct datum collection) {
  if (collection.count == 0)
    fail(reference, FOUND_MISSING);
  int64_t extreme = kind == TERM_LEAST ? INT64_MAX : INT64_MIN;
  for (size_t i = 0; i < collection.count; i++) {
    const int64_t entry = collection.items[i].key.number;
    extreme = kind == TERM_LEAST ? MIN(extreme, entry) : MAX(extreme, entry);
  }
  return number(extreme);
}

static struct datum combine(struct reference *reference, const struct term *term, struct datum left,
                            struct datum right) {
  switch (term->kind) {
  case TERM_PAIR:
    return (struct datum){.number = left.number, .word = right.word};
  case TERM_MINIMUM:
    return number(MIN(left.number, right.number));
  case TERM_MAXIMUM:
    return number(MAX(left.number, right.number));
  case TERM_CALL:
    reference->life->slots[reference->model->blend.left->index] = left;
    reference->life->slots[reference->model->blend.right->index] = right;
    return evaluate(reference, reference->model->blend.body);
  case TERM_INDEX:
    if (left.items && right.number >= 0 && right.number < (int64_t)left.count)
      return left.items[right.number].key;
    fail(reference, FOUND_RANGE);
    return number(0);
  case TERM_EQUAL:
    return number(same_datum(term->left->sort, left, right));
  case TERM_UNEQUAL:
    return number(!same_datum(term->left->sort, left, right));
  case TERM_LESS:
    return number(left.number < right.number || strcmp(words[left.word], words[right.word]) < 0);
  case TERM_IN:
    return number(count_copies(right, left) > 0);
  case TERM_INTERSECTION:
    return without_entries(left, without_entries(left, right));
  case TERM_DIFFERENCE:
    return without_entries(left, right);
  case TERM_UNION:
    for (size_t i = 0; i < right.count; i++)
      left = with_entry(term->sort, left, right.items[i].key);
    return left;
  case TERM_LOOKUP:
    return look_up(reference, term->left->sort, left, right);
  case TERM_COPIES:
    return number((int64_t)count_copies(left, right));
  default:
    return calculate(reference, term->kind, left.number, right.number);
  }
}

struct datum evaluate(struct reference *reference, const struct term *term) {
  marks.terms[term->kind]++;
  if (term->kind == TERM_CONSTANT)
    return term->constant;
  if (term->kind == TERM_SLOT)
    return reference->life->slots[term->slot->index];
  const struct datum left = evaluate(reference, term->left);
  switch (term->kind) {
  case TERM_NOT:
    return number(!left.number);
  case TERM_AND:
    return left.number ? evaluate(reference, term->right) : left;
  case TERM_OR:
    return left.number ? left : evaluate(reference, term->right);
  case TERM_SIZE:
    return number((int64_t)left.count);
  case TERM_ABSOLUTE:
    return left.number < 0 ? calculate(reference, TERM_SUBTRACT, 0, left.number) : left;
  case TERM_LEAST:
  case TERM_GREATEST:
    return find_extreme(reference, term->kind, left);
  case TERM_FIRST:
  case TERM_LAST:
    if (left.count > 0)
      return left.items[term->kind == TERM_FIRST ? 0 : left.count - 1].key;
    fail(reference, FOUND_MISSING);
    return number(0);
  case TERM_FORALL:
  case TERM_EXISTS:
  case TERM_SUM:
    return quantify(reference, term, left);
  default:
    return combine(reference, term, left, evaluate(reference, term->right));
  }
}
