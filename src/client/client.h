/* The life of a request within a client. It is always in one list, and moves between them:
 *
 *     waiting --> a replica's sent --> done
 *        ^              |  |
 *        +--- resend ---+  +--> parked on a map that is being put again --> waiting
 */
#pragma once

#include "base/array.h"
#include "client/replica.h"
#include "rpc/messages.h"

#include <octway/client.h>

/* A map that this client put, with the request that would put it again. */
typedef struct ow_remembered {
    ow_hash_text hash;      /* first, so that the map is its own key */
    ow_list link;           /* least recently used first */
    ow_list parked;         /* the requests that wait for it to be put again */
    struct ow_pending *put; /* while it is being put again */
    uint64_t put_ns;        /* when it was last put again */
    bool whole;             /* it was put as data, and not as an edit of the map `base_hash` */
    ow_hash_text base_hash;
    ow_buffer body;
} ow_remembered;

typedef struct ow_pending {
    ow_list link;
    ow_list unfinished;  /* in the list that is searched for timeouts */
    ow_replica *replica; /* that it was sent to */
    ow_remembered *parked_on;
    uint32_t id;
    uint64_t deadline_ns, sent_ns;
    ow_expected expected;
    ow_hash_text map_hash;    /* that its world names */
    bool whole_map;           /* it names no world, so a PutMap needs no other map */
    const void *last_awaited; /* the remembered map that it last waited for, only to compare */
    unsigned index_refusals;  /* how often since then it was refused for that map's index */
    void *context;
    ow_remembered *restores; /* if it is the client's own PutMap */

    bool finished;
    ow_status status;
    ow_buffer answer; /* the response, or the message of a failure */

    size_t size;
    uint8_t body[]; /* the Request without its id and timeout */
} ow_pending;

struct ow_client {
    OW_ARRAY(ow_replica) replicas;
    struct pollfd *sockets;
    size_t current;
    ow_client_options options;
    ow_buffer auth_frame; /* sent first on each connection */
    ow_random random;

    ow_list waiting, done, unfinished;
    size_t pending_count;
    uint32_t last_id;
    uint64_t next_expiry_ns;
    ow_error last_cause;

    ow_list remembered;
    void *remembered_by_hash; /* a tree of <search.h> */
    size_t remembered_bytes;

    ow_arena scratch, reply_arena;
    ow_client_reply reply;
    ow_error reply_error;
};

enum {
    OW_AUTH_ID = 1,
};

/* client.c. Like ow_client_call, but it takes the request as a message, with no id. */
ow_status ow_client_call_message(ow_client *client, const Octway__V1__Request *request,
                                 const ow_client_reply **reply, ow_error *error);

/* pending.c: requests, and their moves between the lists. NULL if memory ran out. Failing a put
 * also fails the requests that are parked on it. */
ow_pending *ow_pending_create(ow_client *client, size_t size, uint32_t timeout_ms);
void ow_pending_destroy(ow_pending *pending);
void ow_pending_move(ow_pending *pending, ow_list *list);
void ow_pending_finish(ow_client *client, ow_pending *pending, const uint8_t *frame, size_t size);
void ow_pending_fail(ow_client *client, ow_pending *pending, const ow_error *why);
void ow_pending_fail_all(ow_client *client, ow_list *list, const ow_error *why);

/* traffic.c: which replica gets a request, and what each response leads to. */
void ow_traffic_turn(ow_client *client, uint64_t until_ns);
int ow_traffic_prepare(ow_client *client, uint64_t until_ns); /* gives the wait for poll() */

/* remembered.c: putting maps again. */
void ow_remember_put(ow_client *client, const ow_pending *put, const ow_hash_text *hash);
ow_remembered *ow_recall(ow_client *client, const ow_hash_text *hash);
/* False if it cannot. */
bool ow_restore_for(ow_client *client, ow_pending *pending, const ow_error *refusal);
void ow_restored(ow_client *client, ow_remembered *map, const ow_error *failure);
void ow_forget_all(ow_client *client);
