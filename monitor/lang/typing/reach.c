/* Which declarations a piece of text may use. */
#include "monitor/lang/typing/reach.h"

#include "monitor/lang/suggest.h"
#include "monitor/lang/typing/declare.h"

void vd__extend_reach(struct reach *importer, const struct reach *imported) {
  importer->imported[imported->file / 64] |= UINT64_C(1) << imported->file % 64;
  for (size_t i = 0; i < COUNT_OF(importer->imported); i++)
    importer->imported[i] |= imported->imported[i];
}

static bool reaches(const struct source *user, const struct source *owner) {
  const size_t file = ((const struct reach *)owner)->file;
  return user == owner || ((const struct reach *)user)->imported[file / 64] >> file % 64 & 1;
}

void vd__check_imported(struct compiler *compiler, const char *name, struct span declared,
                        struct span use) {
  if (reaches(use.source, declared.source))
    return;
  vd__span_locate(&compiler->scratch, declared);
  vd__reject(compiler, use, "this file uses `%s` without importing it: it is declared at %s", name,
             vd__keep_scratch(compiler));
}

void vd__check_reach(struct compiler *compiler, const struct declaration *declaration,
                     struct span use) {
  const struct name name = declaration->name;
  /* An enum or a record that the program lacks is the specs' own. */
  const bool is_protocol =
      declaration->kind == DECLARATION_ACTOR || declaration->kind == DECLARATION_INTERFACE;
  if (declaration->is_lacking && is_protocol) {
    struct suggestion suggestion = vd__suggestion_for(name.symbol->text);
    for (size_t i = 0; i < compiler->program->protocol_count; i++)
      vd__consider(&suggestion, compiler->program->protocols[i]->name);
    const char *advice = vd__did_you_mean(compiler, &suggestion);
    vd__span_locate(&compiler->scratch, use);
    vd__reject(compiler, name.span, "%s does not declare `%s`, which is used at %s%s",
               vd__program_noun(compiler), name.symbol->text, vd__keep_scratch(compiler), advice);
  }
  const bool is_in_program =
      compiler->program && declares_type(declaration) && !declaration->is_lacking;
  if (!is_in_program)
    vd__check_imported(compiler, name.symbol->text, name.span, use);
}
