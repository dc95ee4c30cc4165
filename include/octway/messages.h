/* A server's requests and replies, as the structs that client.h sends and receives. */
#ifndef OCTWAY_MESSAGES_H
#define OCTWAY_MESSAGES_H

#include <octway/plan.h>
#include <octway/travel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A unit's walk, or its leaving. Text may be NULL in a request. */
typedef struct ow_walk_event {
    const char *unit;
    ow_walk walk;
    bool left; /* at the walk's start time. Then only that and its sequence count */
    const char *map, *map_hash;
} ow_walk_event;

/* These three are for a recorder, and mean what the protocol's messages mean. */
typedef struct ow_record {
    const char *match;
    const ow_walk_event *events;
    size_t event_count;
    uint64_t now;
    uint32_t ticks_per_second;
} ow_record;

typedef struct ow_snapshot {
    const char *match;
    bool has_time; /* if not, it is of the latest */
    uint64_t time, until;
    const char *after_unit;
} ow_snapshot;

typedef struct ow_watch {
    const char *match;
    uint64_t after;
} ow_watch;

/* Set one operation. The `map` and `index` of its world are not used. */
typedef struct ow_client_request {
    const char *map;      /* the name of the server's map, or its hash */
    uint32_t timeout_ms;  /* 0: the client's */
    bool info, list_maps; /* two of the operations; the second is an Info that lists the maps */
    void *context;        /* comes back in the reply */

    const ow_find *find;
    const ow_check *check;
    const ow_reach *reach;
    const ow_sight *sight;
    const ow_world *get_map;
    const ow_map_data *put_map;
    const ow_world *put_edited;
    const ow_record *record;
    const ow_snapshot *snapshot;
    const ow_watch *watch;

    const char *tag;         /* optional: a label for the server's log, such as a unit's name */
    const ow_travel *travel; /* it names its own maps, so `map` is not used */

    /* For put_map and put_edited. */
    const ow_agent *index; /* the agents to index it for. See ow_world.indexed */
    size_t index_count;
    const char *replaces; /* optional: the hash of a put map that the server should drop first */

    const ow_view *view;
    const ow_pick *pick;
    const ow_plan *plan;
    const char *list_matches; /* those after this name. "" gives the first page */
} ow_client_request;

typedef struct ow_served_map {
    const char *name, *hash;
    ow_map_data data;     /* only get_map gives cells, barriers, areas and a diagonal cost */
    const char *revision; /* changes with any of the data, and with the links */
    const ow_link *links; /* get_map: those that lead out of it */
    size_t link_count;
} ow_served_map;

typedef struct ow_recorded_match {
    const char *name;
    uint64_t events;
    uint64_t first_time, last_time; /* the earliest start, and the time of the latest snapshot */
    uint32_t ticks_per_second;
    uint64_t recorded_at; /* when it was last added to, in seconds since 1970 */
} ow_recorded_match;

typedef struct ow_served_limit {
    const char *name;
    uint64_t value;
} ow_served_limit;

/* It lasts, with all that it points to, until the client next gives a reply. */
typedef struct ow_client_reply {
    void *context;
    ow_status status;
    const char *message;  /* why it failed, or "" */
    const char *map_hash; /* of the map that answered */

    size_t count;                /* of whichever of these five the operation gives */
    const ow_route *routes;      /* find */
    const ow_verdict *verdicts;  /* check */
    const bool *visible;         /* sight */
    const ow_served_map *maps;   /* get_map, put_map, put_edited, list_maps */
    const ow_walk_event *events; /* snapshot, watch */
    ow_range range;              /* reach */

    uint64_t cursor, now; /* snapshot, watch */
    uint32_t ticks_per_second;
    bool more; /* those two, and list_matches: the page is full */

    const char *version; /* info */
    const ow_served_limit *limits;
    size_t limit_count;
    const char *revision; /* changes when any loaded map does, or one comes or goes */

    ow_itinerary itinerary;           /* travel */
    ow_seen seen;                     /* view */
    ow_picks picks;                   /* pick */
    const ow_course *courses;         /* plan: `count` of them */
    const ow_recorded_match *matches; /* list_matches: likewise */
} ow_client_reply;

#ifdef __cplusplus
}
#endif

#endif
