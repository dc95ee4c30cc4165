/* One unit's movement: the walk in force, and those sent ahead. A game server and each of its
 * clients keep a timeline for every unit. docs/movement.md has the loop of each.
 *
 * This needs libc alone. Unlike path.h and walk.h it allocates, and it copies what it is given. A
 * call that fails leaves the walks as they were. `now` is the game's clock, which must not go back.
 */
#ifndef OCTWAY_TIMELINE_H
#define OCTWAY_TIMELINE_H

#include <octway/walk.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OW_MAX_TIMELINE_WALKS 4096

typedef struct ow_timeline ow_timeline;

/* All of these are the server's. A client passes NULL. */
typedef struct ow_timeline_options {
    /* A change takes effect this long after it is made, so that clients hear of it in time. */
    uint64_t delay;
    /* How long after it began a client's own path may come. */
    uint64_t tolerance;
    uint32_t diagonal; /* as in ow_walk */
} ow_timeline_options;

/* It has no walk until it is placed, decoded or added to. */
OW_API ow_status ow_timeline_create(const ow_timeline_options *options, ow_timeline **timeline,
                                    ow_error *error);
OW_API void ow_timeline_destroy(ow_timeline *timeline);

/* The exact place, on the walk in force. With no walk it is all zero. Walks that were spent before
 * the last call that took a `now` are forgotten, so ask for no time before that. */
OW_API ow_place ow_timeline_at(const ow_timeline *timeline, uint64_t time);

/* When it comes to the end of its last walk, or OW_NEVER. */
OW_API uint64_t ow_timeline_arrival(const ow_timeline *timeline);

/* Changes, on the server. Each begins exactly where the unit is, and replaces what was sent ahead.
 */

/* Stands it on a cell at once: a spawn or a teleport. `speed` is as in ow_walk, on plain ground. */
OW_API ow_status ow_timeline_place(ow_timeline *timeline, uint64_t now, ow_cell cell,
                                   uint32_t speed, ow_error *error);
/* It keeps its path, and its paces. 0 pauses it until the next change of speed. */
OW_API ow_status ow_timeline_set_speed(ow_timeline *timeline, uint64_t now, uint32_t speed,
                                       ow_error *error);
/* Holds it where it is, and then lets it go on. Only a duration of 0 ends a stun early. */
OW_API ow_status ow_timeline_stun(ow_timeline *timeline, uint64_t now, uint64_t duration,
                                  ow_error *error);
/* It comes to rest on its join cell, and its order is forgotten. */
OW_API ow_status ow_timeline_stop(ow_timeline *timeline, uint64_t now, ow_error *error);

/* Stands for a request to octway, while its answer is awaited. Never 0. */
typedef uint32_t ow_ticket;

/* What became of an answer. */
typedef enum ow_uptake {
    OW_TAKEN = 1,
    OW_STALE,     /* a later request has taken its place, so forget it */
    OW_ASK_AGAIN, /* it is still wanted, but the unit or the world has moved on */
} ow_uptake;

/* Begins an order to go somewhere, in place of any earlier one. Ask for a path from `start`. */
OW_API ow_ticket ow_timeline_order(ow_timeline *timeline, uint64_t now, ow_cell *start);

/* Begins an order with a client's own path, which it says that it began at a time. OW_INVALID, with
 * the reason, unless that is within the tolerance and not before the last order, stop or placing,
 * and `start` was the unit's join cell then. Have the path checked before you follow it. */
OW_API ow_status ow_timeline_claim(ow_timeline *timeline, uint64_t now, uint64_t began,
                                   ow_cell start, ow_ticket *ticket, ow_error *error);

/* Ends an order, by joining its path on. With no paces, all the ground is plain. */
OW_API ow_status ow_timeline_follow(ow_timeline *timeline, uint64_t now, ow_ticket ticket,
                                    const ow_path *path, const ow_pace *paces, size_t pace_count,
                                    ow_uptake *uptake, ow_error *error);

/* For when the world changes, at a time no later than now + delay: the steps that the unit has yet
 * to finish then. Have them checked, with `leave_blocked_start`. The path lasts until this is next
 * called. */
OW_API ow_status ow_timeline_rest(ow_timeline *timeline, uint64_t time, ow_path *path,
                                  ow_ticket *ticket, ow_error *error);

/* Give it the `steps` of every such verdict, and whether the fault is a corner. The walk then ends
 * where the legal part does. A unit that is already on the barred step turns back, unless it has
 * passed the corner that bars it. */
OW_API ow_status ow_timeline_cut(ow_timeline *timeline, ow_ticket ticket, uint32_t legal_steps,
                                 bool is_corner, ow_uptake *uptake, ow_error *error);

/* From server to client. */

/* The next walk to send, or NULL. Each comes once, and lasts until the timeline next changes. */
OW_API const ow_walk *ow_timeline_next_news(ow_timeline *timeline);

/* Takes in a walk that was made elsewhere. They may come in any order, and twice. */
OW_API ow_status ow_timeline_add(ow_timeline *timeline, uint64_t now, const ow_walk *walk,
                                 ow_error *error);

/* The Timeline message: all that a client needs from `now` on. It measures as ow_path_encode does.
 */
OW_API ow_status ow_timeline_encode(const ow_timeline *timeline, uint64_t now, uint8_t *bytes,
                                    size_t capacity, size_t *count);

/* The same walks, for a Plan. Returns their number, and writes as many as there is room for. They
 * borrow from the timeline, until it next changes. */
OW_API size_t ow_timeline_walks(const ow_timeline *timeline, uint64_t now, ow_walk *walks,
                                size_t capacity);

/* Replaces all its walks with those of a Timeline message. Nothing is eased. */
OW_API ow_status ow_timeline_decode(ow_timeline *timeline, const uint8_t *bytes, size_t size,
                                    ow_error *error);

/* Where to draw it. This eases into a walk that was added late, and is then the exact place. */
OW_API void ow_timeline_drawn(const ow_timeline *timeline, uint64_t time, int64_t *x, int64_t *y);

#ifdef __cplusplus
}
#endif

#endif
