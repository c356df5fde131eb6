/* Sites: the places where a program spawns, sends, receives and stops, which `vedette mutate`
 * changes and names. Programs use nothing from here. A file that is compiled with VD_NO_SITES has
 * none. */
#ifndef VEDETTE_SITE_H
#define VEDETTE_SITE_H

#include "vedette/types.h"

VD_BEGIN_DECLARATIONS

typedef enum vd_site_kind {
  VD_SITE_SEND,
  VD_SITE_CALL,
  VD_SITE_ASK,
  VD_SITE_WAIT,
  VD_SITE_AFTER,
  VD_SITE_EVERY,
  VD_SITE_REPLY,
  VD_SITE_SPAWN,
  VD_SITE_STOP,
  VD_SITE_RECEIVE, /* these two are in a .vd file */
  VD_SITE_CONSTRAINT,
} vd_site_kind;

typedef struct vd_site {
  const char *file;
  uint32_t line;
  uint32_t serial; /* tells apart like calls on one line */
  vd_site_kind kind;
  const struct vd_protocol *protocol; /* whose function it is; NULL for a stop */
  const struct vd_message *message;   /* NULL for a spawn or a stop */
} vd_site;

typedef struct vd_site_table {
  const vd_site *first;
  const vd_site *end;
  struct vd_site_table *next;
} vd_site_table;

/* Makes sites known before main, so that even those that never run can be listed. */
VD_API void vd_register_sites(vd_site_table *table);

/* Tells the library where its next call comes from. Every context begins with room for that. */
static inline vd_ctx *vd_at(vd_ctx *cx, const vd_site *site) {
  *(const vd_site **)(void *)cx = site;
  return cx;
}

/* The linker defines these around the sites of a program or a shared library, if it has any. */
extern const vd_site __start_vd_sites[] __attribute__((weak, visibility("hidden")));
extern const vd_site __stop_vd_sites[] __attribute__((weak, visibility("hidden")));

VD_END_DECLARATIONS

/* A header's sites have no serial, so that each is the same in all the files that include it. */
#define VD_SITE_HERE(...) \
  { __FILE__, __LINE__, !__INCLUDE_LEVEL__ * __COUNTER__, __VA_ARGS__ }

#if defined(__cplusplus) && !defined(__cpp_inline_variables) && !defined(VD_NO_SITES)
#define VD_NO_SITES
#endif

/* VD_SITE(kind, protocol, message) is the address of a site for the line that it is on. */
#if defined(__cplusplus) && !defined(VD_NO_SITES)

/* A section cannot hold the statics of inline functions, so each site has a table of its own. */
extern "C++" template <const vd_site *site> struct vd_lone_site {
  static inline vd_site_table table = {site, site + 1, nullptr};
  static inline const bool is_registered = (vd_register_sites(&table), true);
};

#define VD_SITE(...)                                              \
  [] {                                                            \
    static constexpr vd_site vd_here = VD_SITE_HERE(__VA_ARGS__); \
    (void)&vd_lone_site<&vd_here>::is_registered;                 \
    return &vd_here;                                              \
  }()

#elif !defined(VD_NO_SITES)

/* A compiler that chose the alignment would leave gaps in the section. */
#define VD_SITE(...)                                                                \
  __extension__({                                                                   \
    static const vd_site vd_here                                                    \
        __attribute__((section("vd_sites"), used, aligned(__alignof__(vd_site)))) = \
            VD_SITE_HERE(__VA_ARGS__);                                              \
    &vd_here;                                                                       \
  })

#endif

#endif
