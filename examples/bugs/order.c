/* Messages come in an order that nothing promised. */
#include <assert.h>

#include "bugs.h"

/* The settings are asked for first, and so usually come before any work. The cure is a constraint.
 */

struct Resizer {
  int64_t width;
};
VD_CLASS(Resizer);

void Resizer_on_configure(vd_ctx *cx, Resizer *self, int64_t width) {
  self->width = width;
}

bool Resizer_resize_disabled(const Resizer *self, int64_t image) {
  return is_fixed && self->width == 0;
}

void Resizer_on_resize(vd_ctx *cx, Resizer *self, int64_t image) {}

struct Settings {
  bool unused;
};
VD_CLASS(Settings);

void Settings_on_load(vd_ctx *cx, Settings *self, Resizer_ref resizer) {
  MUST(Resizer_send_configure(cx, resizer, 640));
}

struct Gallery {
  Resizer_ref resizer;
};
VD_CLASS(Gallery);

void Gallery_init(vd_ctx *cx, Gallery *self, Resizer_ref resizer) {
  self->resizer = resizer;
}

void Gallery_on_upload(vd_ctx *cx, Gallery *self, int64_t image) {
  MUST(Resizer_send_resize(cx, self->resizer, image));
}

void use_before_setup(vd_ctx *host) {
  Resizer_ref resizer;
  Settings_ref settings;
  Gallery_ref gallery;
  MUST(Resizer_spawn(host, "resizer", &resizer));
  MUST(Settings_spawn(host, "settings", &settings));
  MUST(Settings_send_load(host, settings, resizer));
  MUST(Gallery_spawn(host, "gallery", resizer, &gallery));
  MUST(Gallery_send_upload(host, gallery, 1));
}

/* An author says that it has finished just before it writes. The cure is to write first, since
 * causal order then does the rest. */

struct Journal {
  bool unused;
};
VD_CLASS(Journal);

void Journal_on_write(vd_ctx *cx, Journal *self, int64_t line) {}
void Journal_on_close(vd_ctx *cx, Journal *self) {}

struct Closer {
  Journal_ref journal;
  int64_t authors;
};
VD_CLASS(Closer);

void Closer_init(vd_ctx *cx, Closer *self, Journal_ref journal, int64_t authors) {
  *self = (Closer){journal, authors};
}

void Closer_on_finished(vd_ctx *cx, Closer *self) {
  if (--self->authors == 0)
    MUST(Journal_send_close(cx, self->journal));
}

struct Author {
  Journal_ref journal;
  Closer_ref closer;
};
VD_CLASS(Author);

void Author_init(vd_ctx *cx, Author *self, Journal_ref journal, Closer_ref closer) {
  *self = (Author){journal, closer};
}

void Author_on_compose(vd_ctx *cx, Author *self, int64_t line) {
  if (!is_fixed)
    MUST(Closer_send_finished(cx, self->closer));
  MUST(Journal_send_write(cx, self->journal, line));
  if (is_fixed)
    MUST(Closer_send_finished(cx, self->closer));
}

void write_after_close(vd_ctx *host) {
  enum { AUTHORS = 3 };
  Journal_ref journal;
  Closer_ref closer;
  MUST(Journal_spawn(host, "journal", &journal));
  MUST(Closer_spawn(host, "closer", journal, AUTHORS, &closer));
  for (int i = 0; i < AUTHORS; i++) {
    Author_ref author;
    MUST(Author_spawn(host, NULL, journal, closer, &author));
    MUST(Author_send_compose(host, author, i));
  }
}

/* Two editors each write to both replicas, the nearer first, so the replicas can end up apart. The
 * cure is to write to one, which passes it on. */

struct Replica {
  int64_t value;
};
VD_CLASS(Replica);

void Replica_on_put(vd_ctx *cx, Replica *self, int64_t value, Replica_ref backup) {
  self->value = value;
  if (!vd_ref_is_null(backup.any))
    MUST(Replica_send_put(cx, backup, value, (Replica_ref){0}));
}

void Replica_on_read(vd_ctx *cx, Replica *self, Replica_read_promise promise) {
  MUST(Replica_reply_read(cx, promise, self->value));
}

struct Editor {
  bool unused;
};
VD_CLASS(Editor);

void Editor_on_edit(vd_ctx *cx, Editor *self, int64_t value, Replica_ref near, Replica_ref far) {
  MUST(Replica_send_put(cx, near, value, is_fixed ? far : (Replica_ref){0}));
  if (!is_fixed)
    MUST(Replica_send_put(cx, far, value, (Replica_ref){0}));
  MUST(vd_stop(cx, vd_self(cx)));
}

void crossed_updates(vd_ctx *host) {
  Replica_ref replicas[2];
  Editor_ref editors[2];
  Replica_read_result found[2];
  MUST(Replica_spawn(host, "east", &replicas[0]));
  MUST(Replica_spawn(host, "west", &replicas[1]));
  for (int i = 0; i < 2; i++) {
    const int near = is_fixed ? 0 : i;
    MUST(Editor_spawn(host, NULL, &editors[i]));
    MUST(Editor_send_edit(host, editors[i], i + 1, replicas[near], replicas[1 - near]));
  }
  for (int i = 0; i < 2; i++)
    MUST(vd_join(host, editors[i].any, VD_FOREVER));
  for (int i = 0; i < 2; i++)
    MUST(Replica_wait_read(host, replicas[i], VD_FOREVER, &found[i]));
  assert(found[0].value == found[1].value);
}
