/* A server's limits. Each row is a flag, an OCTWAY_ variable and an entry in Info's reply. */
#pragma once

#include <octway/status.h>

#include <stddef.h>
#include <stdint.h>

#define OW_KIB UINT64_C(1024)
#define OW_MIB (OW_KIB * OW_KIB)
#define OW_GIB (OW_KIB * OW_MIB)
#define OW_DAY_MS UINT64_C(86400000)

/* name, default, least, most, meaning */
#define OW_LIMITS(X)                                                                              \
    X(frame_bytes, 80 * OW_MIB, 64, OW_GIB, "the largest frame")                                  \
    X(auth_frame_bytes, 4 * OW_KIB, 64, OW_MIB,                                                   \
      "the largest frame before Auth, if there is a token")                                       \
    X(small_frame_bytes, OW_MIB, 64, OW_GIB, "the largest frame that is not a PutMap")            \
    X(large_frames_bytes, 256 * OW_MIB, 64, 64 * OW_GIB, "all larger frames together")            \
    X(unpack_bytes, 16 * OW_MIB, 4 * OW_KIB, OW_GIB, "memory to unpack a frame, beyond its size") \
    X(frame_ms, 10000, 1, OW_DAY_MS, "time to finish sending a frame")                            \
    X(batch_items, 4096, 1, OW_MIB, "starts, paths, targets or picks in a request")               \
    X(goals, 256, 1, 64 * OW_KIB, "goals in a request")                                           \
    X(patches, 65536, 0, 16 * OW_MIB, "patches in a request, and occupied cells")                 \
    X(barriers, 65536, 0, 16 * OW_MIB, "barriers in a request")                                   \
    X(links, 4096, 0, OW_MAX_LINKS, "links in a Travel, and names that it closes")                \
    X(worlds, 256, 0, 64 * OW_KIB, "worlds in a Travel")                                          \
    X(members, 4096, 0, OW_MAX_PLAN_UNITS, "members of a Plan")                                   \
    X(others, 16384, 0, OW_MAX_PLAN_UNITS, "other units in a Plan")                               \
    X(agent_size, OW_MAX_AGENT_SIZE, 1, OW_MAX_AGENT_SIZE, "the side of an agent")                \
    X(range, 1024, 0, 64 * OW_KIB, "the range of a goal, and the radius of a View")               \
    X(tag_bytes, 256, 0, 4 * OW_KIB, "a request's tag")                                           \
    X(log_entry_bytes, 64 * OW_KIB, 64, OW_MIB,                                                   \
      "the request in a log entry, as protobuf, and likewise its path")                           \
    X(timeout_ms, 5000, 1, OW_DAY_MS, "time for a request that names none")                       \
    X(longest_timeout_ms, 60000, 1, OW_DAY_MS, "the most that a request may ask for")             \
    X(nodes, 64 * OW_MIB, 1, 1024 * OW_GIB, "search for one start")                               \
    X(inline_nodes, 1000, 0, OW_MIB, "search tried on the event loop before a worker is asked")   \
    X(reply_bytes, 16 * OW_MIB, 256, OW_GIB, "the largest reply, GetMap aside")                   \
    X(replies_bytes, 256 * OW_MIB, 64 * OW_KIB, 1024 * OW_GIB, "all unsent replies together")     \
    X(scratch_bytes, 3 * OW_GIB, 0, 1024 * OW_GIB,                                                \
      "memory for searches and for building maps, together")                                      \
    X(queued_requests, 65536, 1, OW_GIB, "requests waiting for a worker")                         \
    X(queued_bytes, 256 * OW_MIB, 64, 64 * OW_GIB, "all small frames and HTTP bodies together")   \
    X(in_flight_requests, 1024, 1, OW_MIB,                                                        \
      "a connection's unanswered requests; then reading pauses")                                  \
    X(unsent_bytes, OW_MIB, 1, OW_GIB, "a connection's unsent replies; then reading pauses")      \
    X(connections, 10000, 1, OW_MIB, "open connections")                                          \
    X(http_connections, 4096, 1, OW_MIB, "open HTTP connections")                                 \
    X(cache_bytes, 256 * OW_MIB, 0, 1024 * OW_GIB, "the maps that PutMap keeps, together")        \
    X(retired_bytes, 256 * OW_MIB, 0, 1024 * OW_GIB,                                              \
      "the maps that reloads have replaced, together")                                            \
    X(reload_ms, 1000, 0, OW_DAY_MS, "time for a saved map to settle; 0: reload only on SIGHUP")  \
    X(grace_ms, 60000, 0, OW_DAY_MS, "time for which a replaced map is served by its hash")       \
    X(drain_delay_ms, 0, 0, OW_DAY_MS,                                                            \
      "time after SIGTERM to go on serving, with /readyz failing")                                \
    X(drain_ms, 10000, 1, OW_DAY_MS, "time to finish requests after SIGTERM")

typedef struct ow_limits {
#define OW_LIMIT_FIELD(name, ...) uint64_t name;
    OW_LIMITS(OW_LIMIT_FIELD)
#undef OW_LIMIT_FIELD
} ow_limits;

typedef struct ow_limit {
    const char *name, *meaning;
    uint64_t least, most;
    size_t offset;
} ow_limit;

enum {
    OW_LIMIT_COUNT = sizeof(ow_limits) / sizeof(uint64_t),
};

extern const ow_limit ow_limit_table[OW_LIMIT_COUNT];

ow_limits ow_default_limits(void);

/* The timeout that a request gets if it asks for `asked_ms`. Asking for 0 gives the default. */
static inline uint64_t ow_limit_timeout(const ow_limits *limits, uint32_t asked_ms)
{
    if (!asked_ms)
        return limits->timeout_ms;
    return asked_ms < limits->longest_timeout_ms ? asked_ms : limits->longest_timeout_ms;
}

uint64_t ow_limit_get(const ow_limits *limits, const ow_limit *limit);

/* These fill in the error and return its status. `limit` names the limit that was reached. */
ow_status ow_refuse_overload(const char *limit, uint64_t value, ow_error *error);
ow_status ow_refuse_draining(ow_error *error);
