/* How octway reports failure. The library never prints or exits. */
#ifndef OCTWAY_STATUS_H
#define OCTWAY_STATUS_H

#include <octway/version.h>

/* Marks what a shared library exports. The DLL's list is made from these marks, and holds only
 * functions, so on Windows one declaration serves the DLL and the static libraries. */
#ifndef OW_API
#if defined(__GNUC__) && !defined(_WIN32)
#define OW_API __attribute__((visibility("default")))
#else
#define OW_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* New codes go at the end, so that the numbers hold across releases. */
#define OW_STATUSES(X)                                                          \
    X(OW_OK, "ok")                                                              \
    X(OW_NO_MEMORY, "no-memory")                                                \
    X(OW_INVALID, "invalid")           /* an argument is out of range */        \
    X(OW_TOO_LARGE, "too-large")       /* past a limit, which is named */       \
    X(OW_UNSUPPORTED, "unsupported")   /* understood, but not offered */        \
    X(OW_SHORT_BUFFER, "short-buffer") /* the size needed is reported */        \
    X(OW_MALFORMED, "malformed")       /* a path disagrees with itself */       \
    X(OW_INTERRUPTED, "interrupted")   /* the caller's callback said stop */    \
    X(OW_OVER_BUDGET, "over-budget")   /* the caller's work budget ran out */   \
    X(OW_IO, "io")                     /* the operating system refused */       \
    X(OW_SYNTAX, "syntax")             /* from here on: why a map is refused */ \
    X(OW_SHAPE, "shape")                                                        \
    X(OW_VALUE, "value")                                                        \
    X(OW_NOT_A_MAP, "not-a-map")                                                \
    X(OW_MISSING_FILE, "missing-file")                                          \
    X(OW_NO_MARKING, "no-marking")                                              \
    X(OW_AMBIGUOUS, "ambiguous")                                                \
    X(OW_OPTION, "option")                                                      \
    X(OW_ALL_BLOCKED, "all-blocked")                                            \
    X(OW_UNKNOWN_MAP, "unknown-map") /* from here on: a server's refusals */    \
    X(OW_UNKNOWN_VERSION, "unknown-version")                                    \
    X(OW_DENIED, "denied")                                                      \
    X(OW_OVERLOADED, "overloaded")                                              \
    X(OW_DEADLINE, "deadline")                                                  \
    X(OW_DRAINING, "draining")

typedef enum ow_status {
#define OW_STATUS_CODE(code, name) code,
    OW_STATUSES(OW_STATUS_CODE)
#undef OW_STATUS_CODE
} ow_status;

/* Filled in by a call that fails, and untouched otherwise. Every `ow_error *` may be NULL. */
typedef struct ow_error {
    ow_status status;
    char message[1024]; /* UTF-8, for people */
} ow_error;

/* A short stable name, such as "too-large". */
OW_API const char *ow_status_name(ow_status status);

/* The release of the library, as "MAJOR.MINOR.PATCH". */
OW_API const char *ow_version(void);

#ifdef __cplusplus
}
#endif

#endif
