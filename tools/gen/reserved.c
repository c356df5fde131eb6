/* The words that already mean something where generated code is compiled. */
#include "tools/gen/reserved.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/macros.h"

enum { LONGEST_PATTERN = 31 };

/* Shell patterns, separated by spaces. */
static const struct {
  enum place place;
  const char *meaning;
  const char *patterns;
} reservations[] = {
    {PLACE_C_MEMBER, "a keyword of C",
     "alignas alignof asm auto bool break case char const constexpr continue default do double "
     "else enum extern false float for goto if inline int long nullptr register restrict return "
     "short signed sizeof static static_assert struct switch thread_local true typedef typeof "
     "typeof_unqual union unsigned void volatile while"},
    {PLACE_C_MEMBER, "a common macro",
     "NULL EOF BUFSIZ I NAN INFINITY NDEBUG CHAR_BIT EXIT_SUCCESS EXIT_FAILURE SEEK_SET SEEK_CUR "
     "SEEK_END complex errno h_addr h_errno i386 imaginary linux math_errhandling mips noreturn "
     "s6_addr sa_handler sa_sigaction si_addr si_pid si_status si_uid si_value sparc st_[acm]time "
     "stderr stdin stdout unix "
     "EACCES EAGAIN EBADF EBUSY EDOM EEXIST EILSEQ EINTR EINVAL EIO ENOENT ENOMEM ENOSPC EPERM "
     "EPIPE ERANGE ETIMEDOUT SIGABRT SIGALRM SIGCHLD SIGHUP SIGINT SIGKILL SIGPIPE SIGSEGV SIGTERM "
     "INT*_MAX INT*_MIN INT*_WIDTH UINT*_MAX UINT*_WIDTH LONG_MAX LONG_MIN PATH_MAX PTRDIFF_MAX "
     "PTRDIFF_MIN RAND_MAX SIZE_MAX SIZE_WIDTH WCHAR_MAX WCHAR_MIN WINT_MAX WINT_MIN "
     "PRI[diouxX][1368]*"},
    {PLACE_C_MEMBER, "one of Vedette's own names", "VD_* VEDETTE_*"},
    {PLACE_MEMBER, "a keyword of C++",
     "and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield "
     "compl concept const_cast consteval constinit decltype delete dynamic_cast explicit export "
     "friend mutable namespace new noexcept not not_eq operator or or_eq private protected public "
     "reinterpret_cast requires static_cast template this throw try typeid typename using virtual "
     "wchar_t xor xor_eq"},
    {PLACE_ORDINARY, "a standard name",
     "FILE int*_t uint*_t main max_align_t nullptr_t offsetof ptrdiff_t size_t ssize_t std"},
    {PLACE_ORDINARY, "one of Vedette's own names", "vd_*"},
    {PLACE_ORDINARY, "a parameter of the generated functions",
     "any arguments continuation cx done handler implementation name payload probes promise ref "
     "result self status tag timeout to"},
};

static bool matches_any(const char *patterns, const char *word) {
  while (*patterns) {
    char pattern[LONGEST_PATTERN + 1];
    const size_t length = strcspn(patterns, " ");
    if (*patterns == *word) {
      snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
      if (fnmatch(pattern, word, 0) == 0)
        return true;
    }
    patterns += length + (patterns[length] == ' ');
  }
  return false;
}

bool belongs_to_compiler(const char *word) {
  return word[0] == '_' && (word[1] == '_' || (word[1] >= 'A' && word[1] <= 'Z'));
}

const char *reserved_as(const char *word, enum place place) {
  if (belongs_to_compiler(word))
    return "reserved for the compiler";
  for (size_t i = 0; i < COUNT_OF(reservations); i++) {
    if (reservations[i].place <= place && matches_any(reservations[i].patterns, word))
      return reservations[i].meaning;
  }
  return NULL;
}
