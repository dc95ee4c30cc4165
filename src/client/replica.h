/* One address of a client: its connection, which never blocks, and when it may next be used. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"
#include "base/random.h"
#include "platform/address.h"

#include <poll.h>

typedef struct ow_replica {
    struct sockaddr_storage address;
    socklen_t address_size;

    int socket;             /* -1: closed */
    uint64_t connect_by_ns; /* 0 once it is connected */
    uint64_t heard_ns;
    bool draining;
    ow_buffer output, input;
    size_t output_used, input_used;

    ow_list sent; /* the client's: the requests that await an answer here */
    size_t sent_count;

    uint64_t retry_at_ns;
    unsigned failures; /* in a row */
} ow_replica;

ow_status ow_replica_open(ow_replica *replica, uint64_t now_ns, ow_error *error);
void ow_replica_close(ow_replica *replica);

/* What its socket is waiting for. */
struct pollfd ow_replica_interest(const ow_replica *replica);

/* Writes and reads what poll() said it could. After a failure, frames may still be taken. */
ow_status ow_replica_transfer(ow_replica *replica, short events, uint64_t now_ns, ow_error *error);

/* The next whole frame, until the next transfer. *frame is NULL if there is none. */
ow_status ow_replica_take_frame(ow_replica *replica, const uint8_t **frame, size_t *size,
                                ow_error *error);

/* Counts a failure and sets `retry_at_ns`, by exponential back-off with jitter. It does nothing if
 * the replica is backing off already. */
void ow_replica_back_off(ow_replica *replica, uint64_t now_ns, ow_random *random);
