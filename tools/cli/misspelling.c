/* Errors for unknown commands, options and values. */
#include "tools/cli/misspelling.h"

#include <assert.h>
#include <string.h>

#include "monitor/lang/suggest.h"
#include "tools/cli/options.h"

/* No name of a command, an option or a value is as long. */
enum { NAME_SIZE = 32 };

struct guess {
  char word[NAME_SIZE];
  struct suggestion suggestion;
  char advice[NAME_SIZE + sizeof ": did you mean `--`?"];
};

static void begin_guess(struct guess *guess, const char *word, size_t length) {
  (void)snprintf(guess->word, sizeof guess->word, "%.*s", (int)MIN(length, NAME_SIZE), word);
  guess->suggestion = (struct suggestion){.word = guess->word};
}

/* The name itself is meant if only its dashes were wrong. */
static void consider(struct guess *guess, const char *name) {
  if (strcmp(guess->word, name) == 0)
    guess->suggestion = (struct suggestion){.word = "", .best = name};
  else
    vd__consider(&guess->suggestion, name);
}

/* The end of a sentence, or `otherwise` if nothing was near. */
static const char *advise(struct guess *guess, const char *dashes, const char *otherwise) {
  if (!guess->suggestion.best)
    return otherwise;
  (void)snprintf(guess->advice, sizeof guess->advice, ": did you mean `%s%s`?", dashes,
                 guess->suggestion.best);
  return guess->advice;
}

static const char *skip_dashes(const char *word) {
  return word + strspn(word, "-");
}

vd_exit_status refuse_command(const char *word, const struct command *const *commands,
                              const char *const *others) {
  struct guess guess;
  const char *name = skip_dashes(word);
  begin_guess(&guess, name, strlen(name));
  for (; *others; others++)
    consider(&guess, *others);
  const char *nearest_other = guess.suggestion.best;
  for (; *commands; commands++)
    consider(&guess, (*commands)->name);
  return complain(
      "unknown %s `%s`%s", word[0] == '-' ? "option" : "command", word,
      advise(&guess, guess.suggestion.best == nearest_other ? "--" : "", "; try `vedette --help`"));
}

vd_exit_status refuse_option(const struct command *command, const char *word) {
  const struct option_list options = shown_options(command);
  struct guess guess;
  const char *name = skip_dashes(word);
  begin_guess(&guess, name, strcspn(name, "="));
  for (size_t i = 0; i < options.count; i++)
    consider(&guess, options.items[i].longName);
  return complain_of_usage(command, "%s: unknown option%s", word, advise(&guess, "--", ""));
}

vd_exit_status refuse_word(const struct command *command, const char *option, const char *word,
                           size_t length, const char *const *names, size_t name_count) {
  struct text sentence = {0};
  struct guess guess;
  begin_guess(&guess, word ? word : "", length);
  for (size_t i = 0; i < name_count; i++) {
    if (!names[i])
      continue;
    vd__text_printf(&sentence, "%s%s",
                    sentence.length == 0 ? ""
                    : i + 1 < name_count ? ", "
                                         : " or ",
                    names[i]);
    vd__consider(&guess.suggestion, names[i]);
  }
  if (word)
    vd__text_printf(&sentence, ", and not `%.*s`%s", (int)length, word, advise(&guess, "", ""));
  complain_of_usage(command, "%s takes %s", option, vd__text_string(&sentence));
  vd__text_free(&sentence);
  return VD_EXIT_BAD_INPUT;
}

vd_exit_status refuse_choice(const struct command *command, const char *option, const char *word) {
  enum { MOST_CHOICES = 8 };
  const struct option_list options = shown_options(command);
  const struct poptOption *row = options.items;
  while (strcmp(row->longName, skip_dashes(option)) != 0)
    row++;
  char choices[MOST_CHOICES * NAME_SIZE];
  (void)snprintf(choices, sizeof choices, "%s", row->argDescrip);
  const char *names[MOST_CHOICES];
  size_t count = 0;
  for (char *rest = choices; rest;) {
    assert(count < MOST_CHOICES);
    names[count++] = strsep(&rest, "|");
  }
  return refuse_word(command, option, word, word ? strlen(word) : 0, names, count);
}
