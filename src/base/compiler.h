/* What we ask of the compiler beyond standard C. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#define OW_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define OW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define OW_COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1, as qsort wants */

/* To MinGW, "printf" means Microsoft's old one, which lacks %zu. stdio.h names the one in use. */
#if defined(__MINGW_PRINTF_FORMAT)
#define OW_PRINTF(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#elif defined(__GNUC__)
#define OW_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define OW_PRINTF(text, first)
#endif

#if defined(__GNUC__)
#define OW_INLINE static inline __attribute__((always_inline))
#define OW_NOINLINE __attribute__((noinline))
#define OW_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define OW_PREFETCH(address) __builtin_prefetch(address)
#else
#define OW_INLINE static inline
#define OW_NOINLINE
#define OW_UNLIKELY(condition) (condition)
#define OW_PREFETCH(address) ((void)(address))
#endif

/* Hot loops are written once, as OW_INLINE functions, and compiled twice: as they stand, and
 * inside an OW_EXTENDED wrapper that runs where the processor has the instructions. */
#if defined(OW_X86_EXTENSIONS) && defined(__x86_64__) && defined(__GNUC__)
#define OW_HAS_EXTENSIONS
#define OW_EXTENDED __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
static inline bool ow_cpu_is_extended(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}
#else
#define OW_EXTENDED
static inline bool ow_cpu_is_extended(void)
{
    return false;
}
#endif
