/* Learns of the memory that a process gives up, by changing the addresses that the loader wrote for
 * free, realloc and munmap. To define those in the library would cost every program. */
#include <dlfcn.h>
#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/mutate/internal.h"

enum release { RELEASE_FREE, RELEASE_REALLOC, RELEASE_MUNMAP, RELEASE_COUNT };

static struct {
  void *official; /* the address that the loader gives out */
  void *original;
} functions[RELEASE_COUNT];

static void own_free(void *memory) {
  vd__aliases_release((struct block){memory, malloc_usable_size(memory)});
  ((__typeof__(free) *)functions[RELEASE_FREE].original)(memory);
}

static void *own_realloc(void *memory, size_t size) {
  vd__aliases_release((struct block){memory, malloc_usable_size(memory)});
  return ((__typeof__(realloc) *)functions[RELEASE_REALLOC].original)(memory, size);
}

static int own_munmap(void *memory, size_t size) {
  vd__aliases_release((struct block){memory, size});
  return ((__typeof__(munmap) *)functions[RELEASE_MUNMAP].original)(memory, size);
}

static const struct {
  const char *name;
  void *function;
} replacements[RELEASE_COUNT] = {
    [RELEASE_FREE] = {"free", own_free},
    [RELEASE_REALLOC] = {"realloc", own_realloc},
    [RELEASE_MUNMAP] = {"munmap", own_munmap},
};

/* A program that is not position-independent and takes a function's address makes its own jump to
 * that function the official address, and the jump is about to be changed. */
static bool find_function(enum release release) {
  void *official = dlsym(RTLD_DEFAULT, replacements[release].name);
  Dl_info object;
  void *symbol = NULL;
  const bool is_jump = official && dladdr1(official, &object, &symbol, RTLD_DL_SYMENT) && symbol &&
                       ((const ElfW(Sym) *)symbol)->st_shndx == SHN_UNDEF;
  functions[release].official = official;
  functions[release].original = is_jump ? dlsym(RTLD_NEXT, replacements[release].name) : official;
  return functions[release].original != NULL;
}

/* The value of an entry of an object's dynamic section, or 0. */
static uintptr_t dynamic_value(const struct link_map *object, ElfW(Sxword) tag) {
  const ElfW(Dyn) *entry = object->l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag)
    entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

static void *address_in(const struct link_map *object, uintptr_t offset) {
  return (void *)(object->l_addr + offset); /* NOLINT(performance-no-int-to-ptr) */
}

/* On some processors the loader has added the object's address, and on others it has not. */
static const void *dynamic_table(const struct link_map *object, ElfW(Sxword) tag) {
  const uintptr_t value = dynamic_value(object, tag);
  return address_in(object, value < object->l_addr ? value : value - object->l_addr);
}

static bool overwrite(void **slot, void *function) {
  const size_t page_size = (size_t)getpagesize();
  if (mprotect((char *)slot - (uintptr_t)slot % page_size, page_size, PROT_READ | PROT_WRITE) != 0)
    return false;
  *slot = function;
  return true;
}

/* A jump may not be bound yet. Any other slot may be a variable that the program has changed. */
static size_t replace_in(const struct link_map *object, ElfW(Sxword) table, ElfW(Sxword) size) {
  const ElfW(Rela) *relocations = dynamic_table(object, table);
  const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
  const char *names = dynamic_table(object, DT_STRTAB);
  size_t replaced = 0;
  for (size_t i = 0; i < dynamic_value(object, size) / sizeof *relocations; i++) {
    const char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
    void **slot = address_in(object, relocations[i].r_offset);
    for (enum release each = 0; *name && each < RELEASE_COUNT; each++)
      if (strcmp(name, replacements[each].name) == 0 &&
          (table == DT_JMPREL || *slot == functions[each].official))
        replaced += overwrite(slot, replacements[each].function);
  }
  return replaced;
}

bool vd__intercept_releases(void) {
  for (enum release each = 0; each < RELEASE_COUNT; each++)
    if (!find_function(each))
      return false;
  size_t replaced = 0;
  for (const struct link_map *object = _r_debug.r_map; object; object = object->l_next)
    if (object->l_ld)
      replaced +=
          replace_in(object, DT_JMPREL, DT_PLTRELSZ) + replace_in(object, DT_RELA, DT_RELASZ);
  return replaced > 0;
}
