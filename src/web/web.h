/* The HTTP routes. Their context is an ow_site. */
#pragma once

#include "net/http/http.h"
#include "service/catalog/source.h"
#include "service/service.h"

#define OW_JSON_TYPE "application/json"

typedef struct ow_site {
    const ow_service *service;
    const ow_server_metrics *metrics;
    const ow_memory *memory;
    ow_source_options map_options; /* with which the served maps were loaded */
    atomic_bool is_reading_map;    /* for a request. One at a time bounds the memory */
} ow_site;

extern const ow_endpoint ow_status_endpoints[];  /* the probes and the metrics */
extern const ow_endpoint ow_console_endpoints[]; /* the page */
extern const ow_endpoint ow_map_endpoints[];     /* listing and fetching maps */
extern const ow_endpoint ow_path_endpoints[];    /* asking about them */
extern const ow_endpoint ow_match_endpoints[];   /* a recorder's */

void ow_web_write_error(ow_buffer *out, const ow_error *error);

/* ask.c. Has the service answer a message for an HTTP request, with that request's timeout and tag,
 * and notes the reply's headers in it. An ErrorReply is a failure. If it sets `waiting`, `out` is
 * empty. */
ow_status ow_web_ask(ow_http_request *http, Octway__V1__Request *request, ow_buffer *out,
                     ow_error *error);

/* The same, with the reply written to the HTTP request as JSON. */
ow_status ow_web_relay(ow_http_request *http, Octway__V1__Request *request, ow_error *error);

/* long_work.c: for an endpoint whose work is its own, and not the service's. */

/* On a worker, counts work that is about to be done. Any failure is the endpoint's to return. */
ow_status ow_web_count_work(ow_http_request *http, uint64_t nodes, ow_error *error);

/* Makes room for a reply of about this size. */
ow_status ow_web_reserve_reply(ow_http_request *http, size_t bytes, ow_error *error);

/* files.c */
ow_status ow_web_serve_file_report(ow_http_request *http, ow_error *error);
ow_status ow_web_serve_map_file(ow_http_request *http, ow_error *error);
ow_status ow_web_serve_art(ow_http_request *http, ow_error *error);
ow_status ow_web_read_map(ow_http_request *http, ow_error *error);

/* pasted.c */
ow_status ow_web_read_path(ow_http_request *http, ow_error *error);

/* The body is an operation's message, and the endpoint's `detail` the operation's name. */
ow_status ow_web_serve_operation(ow_http_request *http, ow_error *error);

#define OW_OPERATION_ENDPOINT(name)                                              \
    {                                                                            \
        "POST", "/v1/" name, OW_WORK, OW_JSON_TYPE, ow_web_serve_operation, name \
    }
