/* Sends copies of memory of each kind. Every way is correct, but only those that begin with
 * "rewrite" write to that memory afterwards. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "sharing.vd.h"

#define SEPARATE __attribute__((noinline))

enum { TEXT_SIZE = 32, LONG_TEXT_SIZE = 2000 };

struct Writer {
  char text[TEXT_SIZE];
};
VD_CLASS(Writer);

/* Keeps a store that nothing in this file reads. */
static char *overwrite(char *text, const char *contents) {
  memcpy(text, contents, strlen(contents) + 1);
  __asm__ volatile("" : : "r"(text) : "memory");
  return text;
}

static SEPARATE void scribble(void) {
  char junk[1024];
  memset(junk, 'j', sizeof junk - 1);
  overwrite(junk + sizeof junk - 1, "");
}

static SEPARATE void send_and_return(vd_ctx *cx, Reader_ref reader) {
  char text[TEXT_SIZE] = "old";
  Reader_send_read(cx, reader, text); /* return */
}

static void rewrite_stack(vd_ctx *cx, Reader_ref reader) {
  char text[TEXT_SIZE] = "old";
  Reader_send_read(cx, reader, text); /* rewrite stack */
  overwrite(text, "new, and longer");
  Reader_send_read(cx, reader, "old");
}

static void use_heap(vd_ctx *cx, Reader_ref reader) {
  char *text = strdup("old");
  Reader_send_read(cx, reader, text); /* free */
  free(text);
  text = strdup("new");
  overwrite(text, "old");
  Reader_send_read(cx, reader, text); /* rewrite heap */
  overwrite(text, "new");
  free(text);
  text = strdup("old");
  Reader_send_read(cx, reader, text); /* realloc */
  free(realloc(text, 1 << 20));
  text = mmap(NULL, TEXT_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Reader_send_read(cx, reader, overwrite(text, "old")); /* unmap */
  munmap(text, TEXT_SIZE);
}

static void use_each_type(vd_ctx *cx, Reader_ref reader) {
  static char text[] = "old";
  static char raw[] = "old";
  static int64_t numbers[] = {1, 2};
  static const char *words[] = {"old"};
  const Page page = {1, text};
  const vd_list_int list = {numbers, 2};
  Reader_send_scan(cx, reader, page, (vd_bytes){raw, 3}, list, (vd_list_string){words, 1});
  text[0] = raw[0] = 'n';
  numbers[1] = 3;
  words[0] = "new";
}

static void use_buffer(vd_ctx *cx, Reader_ref reader) {
  char *parcel = strdup("old");
  Reader_send_keep(cx, reader, (vd_buffer){parcel, 4}); /* move */
}

void Writer_on_write(vd_ctx *cx, Writer *self, const char *way, Reader_ref reader) {
  if (strcmp(way, "stop") == 0) {
    Reader_send_read(cx, reader, overwrite(self->text, "old")); /* stop */
    vd_stop(cx, vd_self(cx));
    return;
  }
  send_and_return(cx, reader);
  scribble();
  rewrite_stack(cx, reader);
  use_heap(cx, reader);
  use_each_type(cx, reader);
  use_buffer(cx, reader);
  Reader_send_read(cx, reader, overwrite(self->text, "old"));     /* rewrite state */
  Reader_after_read(cx, reader, self->text, VD_SECONDS(1), NULL); /* rewrite timed */
  overwrite(self->text, "new");
}

void Writer_on_relay(vd_ctx *cx, Writer *self, const char *text, Reader_ref reader) {
  if (*text == 'o')
    Reader_send_read(cx, reader, text); /* forward */
}

void Writer_on_recite(vd_ctx *cx, Writer *self, Writer_recite_promise promise) {
  Writer_reply_recite(cx, promise, overwrite(self->text, "old")); /* rewrite result */
  overwrite(self->text, "new");
}

struct Reader {};
VD_CLASS(Reader);

void Reader_on_read(vd_ctx *cx, Reader *self, const char *text) {}
void Reader_on_scan(vd_ctx *cx, Reader *self, Page page, vd_bytes raw, vd_list_int numbers,
                    vd_list_string words) {}

void Reader_on_keep(vd_ctx *cx, Reader *self, vd_buffer parcel) {
  free(parcel.data);
}

/* Each letter may take the memory of the one before. The brackets keep these from being sites. */
static void relay_texts(vd_ctx *cx, Writer_ref writer, Reader_ref reader, size_t length) {
  char text[LONG_TEXT_SIZE] = {0};
  memset(text, ' ', length);
  for (int i = 0; i < 4; i++) {
    overwrite(text, i == 0 ? "old" : "new");
    text[3] = length > 3 ? ' ' : '\0';
    (Writer_wait_relay)(cx, writer, text, reader, VD_FOREVER);
  }
}

int main(void) {
  vd_ctx *cx;
  Writer_ref writer;
  Writer_ref brief;
  Reader_ref reader;
  Writer_recite_result recited;
  char text[TEXT_SIZE] = "old";
  if (vd_start(NULL, &cx) || Writer_spawn(cx, "writer", &writer) ||
      Writer_spawn(cx, "brief", &brief) || Reader_spawn(cx, "reader", &reader))
    return 2;
  (Writer_send_write)(cx, writer, "all", reader);
  (Writer_send_write)(cx, brief, "stop", reader);
  relay_texts(cx, writer, reader, 3);
  relay_texts(cx, writer, reader, LONG_TEXT_SIZE - 1);
  if (Writer_wait_recite(cx, writer, VD_FOREVER, &recited) == 0)
    (Reader_send_read)(cx, reader, recited.text);
  Reader_send_read(cx, reader, text); /* rewrite host */
  overwrite(text, "new");
  vd_join(cx, reader.any, VD_SECONDS(2));
  return vd_finish(cx);
}
