/* The one thread that writes a recording. The requests that arrive while it commits share its next
 * commit, so the cost of syncing is spread over however many there are. */
#pragma once

#include "monitor/log.h"
#include "recorder/feed.h"
#include "recorder/storage/file.h"
#include "recorder/storage/recording.h"

/* One Record request, checked. It and all that it points to are one block from malloc. */
typedef struct ow_batch {
    ow_list link;
    size_t bytes;      /* of the block */
    ow_waiter *waiter; /* which is settled with the result */
    const atomic_bool *abandoned;
    uint64_t deadline_ns;
    const char *match;
    uint64_t now;
    uint32_t ticks_per_second;
    const ow_event *conflict; /* the event, if any, that is already stored with other content */
    size_t count;
    ow_event events[];
} ow_batch;

typedef struct ow_writer ow_writer;

typedef struct ow_writer_options {
    ow_recording *recording;
    ow_feed *feed;
    ow_log *log;
    double keep_days; /* 0: for ever */
} ow_writer_options;

/* Stop it either way. Stopping first commits what has been submitted. */
ow_status ow_writer_start(const ow_writer_options *options, ow_writer **writer, ow_error *error);
void ow_writer_stop(ow_writer *writer);

/* Takes over the batch, unless those that it holds would then pass `most_bytes` together. */
bool ow_writer_submit(ow_writer *writer, ow_batch *batch, uint64_t most_bytes);

void ow_writer_write_metrics(const ow_writer *writer, ow_buffer *out);
