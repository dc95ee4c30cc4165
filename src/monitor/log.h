/* A server's log. Entries are written by a thread of their own, so whoever logs never waits for a
 * slow terminal or pipe. When too many are waiting, new ones are dropped and counted. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

#include <octway/status.h>

typedef enum ow_log_level {
    OW_LOG_DEBUG,
    OW_LOG_INFO,
    OW_LOG_WARNING,
    OW_LOG_ERROR,
} ow_log_level;

typedef enum ow_log_format {
    OW_LOG_TEXT,
    OW_LOG_JSON,
} ow_log_format;

#define OW_LOG_LEVEL_NAMES "debug|info|warning|error"
#define OW_LOG_FORMAT_NAMES "text|json"

typedef struct ow_log ow_log;

ow_status ow_log_open(int descriptor, ow_log_level least, ow_log_format format, ow_log **log,
                      ow_error *error);

/* Writes what is waiting, unless the reader takes nothing for a second. */
void ow_log_close(ow_log *log);

/* From any thread. Text from outside must have been through ow_quote. */
void ow_log_print(ow_log *log, ow_log_level level, const char *format, ...) OW_PRINTF(3, 4);

/* An entry whose text is costly to make. Its producer only copies the facts in after it, and the
 * log's thread formats them. */
typedef struct ow_log_entry {
    ow_list link;
    ow_log_level level;
    const char *message;
    size_t bytes; /* its whole size, facts included */
    uint64_t time_ns;
    /* Optional, and run on the log's thread. The entry is then passed to free(), so it owns nothing
     * that `bytes` does not count. */
    void (*write_fields)(struct ow_log_entry *entry, ow_log *log);
} ow_log_entry;

/* Zeroed bytes that begin with an entry, or NULL if it is not wanted or there is no room. */
void *ow_log_reserve(ow_log *log, ow_log_level level, size_t bytes);
void ow_log_submit(ow_log *log, ow_log_entry *entry);

/* For write_fields. A word is our own text, with no spaces. A block has lines, and comes last. */
void ow_log_number(ow_log *log, const char *name, double number);
void ow_log_word(ow_log *log, const char *name, const char *word);
void ow_log_text(ow_log *log, const char *name, const char *text);
void ow_log_json(ow_log *log, const char *name, const char *one_line);
void ow_log_time(ow_log *log, const ow_log_entry *entry); /* unless the format has it already */
void ow_log_block(ow_log *log, const char *name, const char *lines);
