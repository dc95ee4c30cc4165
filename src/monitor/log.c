/* The log's queue of entries, and the thread that formats and writes them. */
#include "monitor/log.h"

#include "base/utf8.h"
#include "platform/thread.h"
#include "text/json.h"

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* The most memory in waiting entries. Those with fields, such as paths, can come in floods, so
     * they get only half and plain lines still fit. */
    MOST_WAITING_BYTES = 8 * 1024 * 1024,
    GATHERED_BYTES = 64 * 1024, /* of text, before it is written */
    WRITE_TIMEOUT_MS = 1000,
};

struct ow_log {
    int descriptor;
    ow_log_level least;
    ow_log_format format;
    atomic_size_t waiting_bytes, dropped;

    ow_thread thread; /* its lock guards `waiting` */
    ow_list waiting;

    ow_buffer out; /* these two are the thread's */
    bool broken;   /* the reader took nothing while the log was closing, so the rest is dropped */
};

static void write_name(ow_log *log, const char *name)
{
    ow_buffer_print(&log->out, log->format == OW_LOG_JSON ? ",\"%s\":" : " %s=", name);
}

void ow_log_number(ow_log *log, const char *name, double number)
{
    write_name(log, name);
    ow_json_write_number(&log->out, number);
}

void ow_log_text(ow_log *log, const char *name, const char *text)
{
    write_name(log, name);
    ow_json_write_text(&log->out, text);
}

void ow_log_word(ow_log *log, const char *name, const char *word)
{
    write_name(log, name);
    ow_buffer_print(&log->out, log->format == OW_LOG_JSON ? "\"%s\"" : "%s", word);
}

void ow_log_json(ow_log *log, const char *name, const char *one_line)
{
    write_name(log, name);
    ow_buffer_append(&log->out, one_line, strlen(one_line));
}

void ow_log_time(ow_log *log, const ow_log_entry *entry)
{
    if (log->format == OW_LOG_TEXT)
        ow_log_word(log, "time", ow_format_time(entry->time_ns).text);
}

void ow_log_block(ow_log *log, const char *name, const char *lines)
{
    if (log->format == OW_LOG_JSON) {
        ow_log_text(log, name, lines);
        return;
    }
    for (size_t length; *lines; lines += length + (lines[length] != '\0')) {
        length = strcspn(lines, "\n");
        ow_buffer_print(&log->out, "\n  %.*s", (int)length, lines);
    }
}

/* ow_quote has seen to names, but a message may also hold a library's words about them. */
static void write_message(ow_buffer *out, const char *text)
{
    for (size_t left = strlen(text), length; left; left -= length, text += length) {
        uint32_t code = 0;
        length = ow_utf8_decode(text, left, &code);
        if (length && (code == '\n' || !ow_is_control(code))) {
            ow_buffer_append(out, text, length);
        } else {
            ow_buffer_print(out, "\\x%02x", (uint8_t)*text);
            length = 1;
        }
    }
}

static void write_entry(ow_log *log, ow_log_entry *entry)
{
    static const char *const levels[] = {"debug", "info", "warning", "error"};
    if (log->format == OW_LOG_JSON) {
        ow_buffer_print(&log->out, "{\"time\":\"%s\"", ow_format_time(entry->time_ns).text);
        ow_log_word(log, "level", levels[entry->level]);
        ow_log_text(log, "message", entry->message);
    } else {
        if (entry->level != OW_LOG_INFO)
            ow_buffer_print(&log->out, "%s: ", levels[entry->level]);
        write_message(&log->out, entry->message);
    }
    if (entry->write_fields)
        entry->write_fields(entry, log);
    ow_buffer_print(&log->out, log->format == OW_LOG_JSON ? "}\n" : "\n");
}

/* A pipe that poll() calls writable takes PIPE_BUF without blocking, so closing never hangs. */
static void flush(ow_log *log)
{
    for (size_t sent = 0; sent < log->out.count && !log->broken && !log->out.failed;) {
        bool closing = atomic_load(&log->thread.stopping);
        int ready = poll(&(struct pollfd){log->descriptor, POLLOUT, 0}, 1, WRITE_TIMEOUT_MS);
        ssize_t size = ready > 0 ? write(log->descriptor, log->out.items + sent,
                                         OW_MIN(log->out.count - sent, PIPE_BUF))
                                 : 0;
        if (size < 0 && errno != EINTR && errno != EAGAIN)
            break;
        log->broken = closing && !ready;
        sent += (size_t)OW_MAX(size, 0);
    }
    log->out.count = 0;
    if (log->out.failed || log->out.capacity > 4 * GATHERED_BYTES)
        ow_buffer_free(&log->out);
}

static void write_all(ow_log *log, ow_list *entries)
{
    OW_LIST_EACH (link, entries) {
        ow_log_entry *entry = OW_ITEM(link, ow_log_entry, link);
        if (!log->broken)
            write_entry(log, entry);
        assert(log->waiting_bytes >= entry->bytes);
        atomic_fetch_sub(&log->waiting_bytes, entry->bytes);
        free(entry);
        if (log->out.count >= GATHERED_BYTES)
            flush(log);
    }
    size_t dropped = atomic_exchange(&log->dropped, 0);
    char message[96];
    snprintf(message, sizeof message, "the log fell behind, and dropped %zu entries", dropped);
    if (dropped)
        write_entry(log, &(ow_log_entry){.level = OW_LOG_WARNING,
                                         .message = message,
                                         .time_ns = ow_read_clock(CLOCK_REALTIME)});
    flush(log);
}

static void *write_until_closed(void *context)
{
    ow_log *log = context;
    for (bool closing = false; !closing;) {
        OW_LIST(entries);
        pthread_mutex_lock(&log->thread.lock);
        while (!(closing = atomic_load(&log->thread.stopping)) && ow_list_is_alone(&log->waiting))
            ow_thread_sleep(&log->thread, UINT64_MAX);
        ow_list_take_all(&entries, &log->waiting);
        pthread_mutex_unlock(&log->thread.lock);
        write_all(log, &entries);
    }
    return NULL;
}

ow_status ow_log_open(int descriptor, ow_log_level least, ow_log_format format, ow_log **log,
                      ow_error *error)
{
    ow_log *made = malloc(sizeof *made);
    if (!made)
        return OW_FAIL_MEMORY(error);
    *made = (ow_log){descriptor, least, format};
    ow_list_init(&made->waiting);
    ow_status status =
        ow_thread_start(&made->thread, write_until_closed, made, "the log's thread", error);
    if (status == OW_OK)
        *log = made;
    else
        free(made);
    return status;
}

void ow_log_close(ow_log *log)
{
    if (!log)
        return;
    ow_thread_stop(&log->thread);
    ow_buffer_free(&log->out);
    free(log);
}

static ow_log_entry *reserve(ow_log *log, ow_log_level level, size_t bytes, size_t most)
{
    assert(bytes >= sizeof(ow_log_entry));
    if (level < log->least)
        return NULL;
    ow_log_entry *entry = atomic_load(&log->waiting_bytes) < most ? calloc(1, bytes) : NULL;
    atomic_fetch_add(entry ? &log->waiting_bytes : &log->dropped, entry ? bytes : 1);
    if (entry)
        *entry = (ow_log_entry){
            .level = level, .bytes = bytes, .time_ns = ow_read_clock(CLOCK_REALTIME)};
    return entry;
}

void *ow_log_reserve(ow_log *log, ow_log_level level, size_t bytes)
{
    return reserve(log, level, bytes, MOST_WAITING_BYTES / 2);
}

void ow_log_submit(ow_log *log, ow_log_entry *entry)
{
    pthread_mutex_lock(&log->thread.lock);
    ow_list_append(&log->waiting, &entry->link);
    pthread_mutex_unlock(&log->thread.lock);
    pthread_cond_signal(&log->thread.wakeup);
}

void ow_log_print(ow_log *log, ow_log_level level, const char *format, ...)
{
    if (level < log->least)
        return;
    ow_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    ow_buffer_print_list(&line, format, arguments);
    va_end(arguments);
    const char *text = ow_buffer_text(&line);
    size_t size = strlen(text) + 1;
    ow_log_entry *entry = reserve(log, level, sizeof *entry + size, MOST_WAITING_BYTES);
    if (entry) {
        entry->message = memcpy(entry + 1, text, size);
        ow_log_submit(log, entry);
    }
    ow_buffer_free(&line);
}
