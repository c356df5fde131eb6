/* The File actor. Each request is one job, and the actor takes no other meanwhile, so the job has
 * its state to itself. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/io/builtin.h"
#include "runtime/io/loop.h"
#include "runtime/io/offload.h"

enum { READ_LIMIT = 64 * 1024 * 1024 };

enum operation { FILE_OPEN, FILE_READ, FILE_WRITE, FILE_SEEK, FILE_SIZE, FILE_SYNC, FILE_CLOSE };

struct request {
  enum operation operation;
  vd_promise promise;
  char *data;     /* from malloc: a path, or what is read or written */
  int64_t number; /* flags, a size or an offset */
  int error;
};

struct File {
  bool is_open;
  int descriptor;
  int write_error; /* the first, which nobody may have heard */
  struct request request;
};

static int open_file(File *self, const char *path, int flags) {
  /* Its owner waits for it, so it must not wait for the other end of a pipe. */
  self->descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
  self->is_open = self->descriptor >= 0;
  return error_from_system(self->descriptor);
}

/* Leaves in `*size` how much it moved, which is less only after an error or the end. */
static int transfer(const File *self, bool is_write, char *data, int64_t *size) {
  const int64_t wanted = *size;
  for (*size = 0; *size < wanted;) {
    const size_t left = (size_t)(wanted - *size);
    const ssize_t moved = is_write ? write(self->descriptor, data + *size, left)
                                   : read(self->descriptor, data + *size, left);
    if (moved <= 0)
      return moved == 0 && is_write ? VD_ERRNO(EIO) : error_from_system(moved);
    *size += moved;
  }
  return 0;
}

static int measure(const File *self, int64_t *size) {
  struct stat status;
  if (fstat(self->descriptor, &status) < 0)
    return VD_ERRNO(errno);
  *size = status.st_size;
  return 0;
}

static int operate(File *self, struct request *request) {
  switch (request->operation) {
  case FILE_OPEN:
    return open_file(self, request->data, (int)request->number);
  case FILE_READ:
  case FILE_WRITE:
    return transfer(self, request->operation == FILE_WRITE, request->data, &request->number);
  case FILE_SEEK:
    return error_from_system(lseek(self->descriptor, request->number, SEEK_SET));
  case FILE_SIZE:
    return measure(self, &request->number);
  case FILE_SYNC:
    return error_from_system(fsync(self->descriptor));
  case FILE_CLOSE:
    self->is_open = false;
    return error_from_system(close(self->descriptor));
  }
  return VD_EINVAL;
}

static void work(void *data) {
  File *self = data;
  self->request.error = operate(self, &self->request);
}

static void reply_with_data(vd_ctx *cx, const struct request *request) {
  const File_read_promise promise = {request->promise};
  const vd_bytes data = {request->data, (size_t)request->number};
  if (File_reply_read(cx, promise, request->error, data) == VD_ENOMEM)
    (void)File_reply_read(cx, promise, VD_ENOMEM, (vd_bytes){0});
}

static void conclude(vd_ctx *cx, File *self) {
  const struct request *request = &self->request;
  const vd_promise promise = request->promise;
  const int first_error = self->write_error ? self->write_error : request->error;
  switch (request->operation) {
  case FILE_OPEN:
    (void)File_reply_open(cx, (File_open_promise){promise}, request->error);
    break;
  case FILE_READ:
    reply_with_data(cx, request);
    break;
  case FILE_WRITE:
    self->write_error = self->is_open ? first_error : 0;
    (void)File_reply_write(cx, (File_write_promise){promise}, request->error);
    break;
  case FILE_SEEK:
    (void)File_reply_seek(cx, (File_seek_promise){promise}, request->error);
    break;
  case FILE_SIZE:
    (void)File_reply_size(cx, (File_size_promise){promise}, request->error, request->number);
    break;
  case FILE_SYNC:
    (void)File_reply_sync(cx, (File_sync_promise){promise}, first_error);
    break;
  case FILE_CLOSE:
    (void)File_reply_close(cx, (File_close_promise){promise}, first_error);
    stop_self(cx);
    break;
  }
  free(request->data);
}

static void take_result(vd_ctx *cx, void *state, int status, void *data) {
  (void)data;
  File *self = state;
  if (status != 0) {
    free(self->request.data);
    return;
  }
  vd__set_engaged(cx, false);
  conclude(cx, self);
}

/* Takes over the request's data. One that has an error already is only answered. */
static void submit(vd_ctx *cx, File *self, struct request request) {
  if (self->is_open == (request.operation == FILE_OPEN))
    request.error = VD_ERRNO(self->is_open ? EBUSY : EBADF);
  self->request = request;
  const int error =
      request.error ? request.error : vd__offload_engaged(cx, work, take_result, self);
  if (!error)
    return;
  self->request.error = error;
  self->request.number = 0;
  conclude(cx, self);
}

/* `contents` is copied, unless it is NULL. */
static void submit_with_data(vd_ctx *cx, File *self, struct request request, const void *contents,
                             size_t size) {
  request.data = malloc(MAX(size, 1));
  if (!request.data)
    request.error = VD_ENOMEM;
  else if (contents)
    memcpy(request.data, contents, size);
  submit(cx, self, request);
}

void File_on_open(vd_ctx *cx, File *self, const char *path, FileMode mode,
                  File_open_promise promise) {
  static const int flags[] = {
      [FileMode_Read] = O_RDONLY,
      [FileMode_Write] = O_WRONLY | O_CREAT | O_TRUNC,
      [FileMode_Append] = O_WRONLY | O_CREAT | O_APPEND,
      [FileMode_Update] = O_RDWR | O_CREAT,
  };
  const struct request request = {
      .operation = FILE_OPEN, .promise = promise.any, .number = flags[mode]};
  submit_with_data(cx, self, request, path, strlen(path) + 1);
}

void File_on_read(vd_ctx *cx, File *self, int64_t size, File_read_promise promise) {
  const struct request request = {.operation = FILE_READ, .promise = promise.any, .number = size};
  if (size < 0 || size > READ_LIMIT)
    (void)File_reply_read(cx, promise, VD_ERRNO(EINVAL), (vd_bytes){0});
  else
    submit_with_data(cx, self, request, NULL, (size_t)size);
}

void File_on_write(vd_ctx *cx, File *self, vd_bytes data, File_write_promise promise) {
  const struct request request = {
      .operation = FILE_WRITE, .promise = promise.any, .number = (int64_t)data.size};
  submit_with_data(cx, self, request, data.data, data.size);
}

void File_on_seek(vd_ctx *cx, File *self, int64_t offset, File_seek_promise promise) {
  submit(cx, self,
         (struct request){.operation = FILE_SEEK, .promise = promise.any, .number = offset});
}

void File_on_size(vd_ctx *cx, File *self, File_size_promise promise) {
  submit(cx, self, (struct request){.operation = FILE_SIZE, .promise = promise.any});
}

void File_on_sync(vd_ctx *cx, File *self, File_sync_promise promise) {
  submit(cx, self, (struct request){.operation = FILE_SYNC, .promise = promise.any});
}

void File_on_close(vd_ctx *cx, File *self, File_close_promise promise) {
  submit(cx, self, (struct request){.operation = FILE_CLOSE, .promise = promise.any});
}

static void fini(vd_ctx *cx, void *state) {
  (void)cx;
  const File *self = state;
  if (self->is_open)
    (void)close(self->descriptor);
}

static const struct vd_builtin builtin = {.is_awaited = true};

vd_class File_vd_class = {BUILTIN_CLASS(File), .fini = fini, .builtin = &builtin};
