/* An exchange is one request while it is being answered. Here is what every operation, of any role,
 * uses to read its request and to write its reply. */
#pragma once

#include "base/error.h"
#include "rpc/convert.h"
#include "service/service.h"

/* Why an operation was interrupted. */
typedef enum ow_stop {
    OW_NOT_STOPPED,
    OW_STOP_ABANDONED,
    OW_STOP_LATE,
    OW_STOP_GAVE_WAY,
    OW_STOP_NO_SCRATCH,
} ow_stop;

typedef struct ow_exchange {
    const ow_service *service;
    const ow_limits *limits;
    const ow_call *call;
    uint32_t id;
    uint32_t operation; /* its field number */
    const char *tag;
    uint64_t deadline_ns;

    ow_scratch *memory;
    void *scratch;         /* the role's part of that */
    size_t declared_bytes; /* what the operation needs besides */
    ow_stop stop;
    ow_arena *arena;     /* holds the request, and ends with it */
    ow_entry *entry;     /* the map that answers, once the world has been read */
    ow_edition *edition; /* once ow_exchange_edition has been called */
    ow_entry **versions; /* a Travel's other maps, in the arena */
    size_t version_count;

    /* Only the role that answers about paths uses these. */
    ow_budget budget;
    ow_outcome outcome; /* these two are of a Find, for the metrics */
    ow_algorithm algorithm;

    bool waiting; /* the call's waiter has been handed on, and there is no reply yet */
    ow_buffer *out;
    ow_error *error;
} ow_exchange;

/* progress.c: the ways in which an operation stops short. */

ow_status ow_refuse_past_limit(ow_exchange *exchange, const char *field, uint64_t value,
                               const char *limit, uint64_t most);

/* Returns TOO_BIG from the caller if a value is past one of the server's limits. */
#define OW_WITHIN(exchange, field, value, limit)                        \
    do {                                                                \
        if ((value) > (exchange)->limits->limit)                        \
            return ow_refuse_past_limit(exchange, field, value, #limit, \
                                        (exchange)->limits->limit);     \
    } while (0)

/* OW_OVER_BUDGET on the event loop, which sends the request to a worker. OW_OK on a worker. */
ow_status ow_require_worker(const ow_exchange *exchange);

/* On a worker, each thousand nodes or so: whether the operation must return OW_INTERRUPTED. It
 * takes an ow_exchange, and serves as a callback. */
bool ow_exchange_is_interrupted(void *exchange);

/* On a worker, before work that is not counted as it goes: how much it will be, and the memory that
 * it will take until the request ends. It may be OW_INTERRUPTED. */
ow_status ow_declare_work(ow_exchange *exchange, uint64_t nodes, size_t bytes);

/* Waits until the server has room for a reply of this size. */
ow_status ow_await_reply_room(ow_exchange *exchange, size_t bytes);

/* Follows OW_INTERRUPTED. OW_OK if the request is to be run again, OW_OVER_BUDGET if it has given
 * way, and otherwise the error to reply with. */
ow_status ow_exchange_recover(ow_exchange *exchange);

/* request.c. For an operation that this server's role lacks. `instead` is the command that does
 * offer it. */
ow_status ow_refuse_operation(ow_exchange *exchange, const char *instead);

/* request.c. The maps as they are at the first call. From then on, names are looked up in that. */
ow_edition *ow_exchange_edition(ow_exchange *exchange);

/* request.c: messages into the engine's terms. An absent message means the defaults. Each refuses a
 * field that this release does not know, and ow_read_known does only that. */
ow_status ow_read_known(ow_exchange *exchange, const ProtobufCMessage *message);
/* `agent` is NULL for an operation that has none. */
ow_status ow_read_world(ow_exchange *exchange, const Octway__V1__World *message,
                        const ow_agent *agent, ow_world *world);
/* All of a world but its map. */
ow_status ow_read_changes(ow_exchange *exchange, const Octway__V1__World *message, ow_world *world);
/* Its map and index alone. Release the entry afterwards, even after a failure. */
ow_status ow_read_entry(ow_exchange *exchange, const Octway__V1__World *message,
                        const ow_agent *agent, ow_entry **entry);
ow_status ow_read_goal(ow_exchange *exchange, const char *range_field,
                       const Octway__V1__Goal *message, ow_goal *goal);
ow_status ow_read_map(ow_exchange *exchange, const Octway__V1__MapData *message, ow_map **map);
/* Makes a map of a world's cells and barriers, as edited, and the rest of `data`. */
ow_status ow_read_edited_map(ow_exchange *exchange, const ow_world *world, ow_map_data data,
                             ow_map **map);
ow_status ow_read_agent(ow_exchange *exchange, const Octway__V1__Agent *message, ow_agent *agent);
ow_status ow_read_cell(ow_exchange *exchange, const Octway__V1__Cell *message, ow_cell *cell);
/* It does not check the path. */
ow_status ow_read_path(ow_exchange *exchange, const Octway__V1__GridPath *message, ow_path *path);
ow_status ow_read_cells(ow_exchange *exchange, const char *field, Octway__V1__Cell *const *messages,
                        size_t count, const ow_cell **cells);
ow_status ow_read_tiles(ow_exchange *exchange, Octway__V1__Tile *const *messages, size_t count,
                        const ow_tile **tiles);

/* Points `items` at that many zeroed items in the request's arena, or returns from the caller. */
#define OW_TAKE(exchange, items, count)                                      \
    do {                                                                     \
        (items) = ow_arena_array((exchange)->arena, count, sizeof *(items)); \
        if (!(items))                                                        \
            return OW_FAIL_MEMORY((exchange)->error);                        \
    } while (0)

/* reply.c. Appends the Response, given the protobuf-c message that is the operation's result. That
 * may be NULL or unfinished if the arena has failed. */
ow_status ow_reply(ow_exchange *exchange, const void *message);

/* For a result that is written by hand: appends the Response, with `size` bytes of room for it. */
ow_status ow_reply_room(ow_exchange *exchange, size_t size, uint8_t **room);
