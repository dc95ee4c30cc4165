/* The path service: a Request in, a Response out. It has no sockets and no threads. */
#ifndef OW_SERVICE_SERVICE_H
#define OW_SERVICE_SERVICE_H

#include "base/handler.h"
#include "base/server_limits.h"
#include "monitor/log.h"
#include "service/tally.h"

#include <octway/search.h>

typedef struct ow_service {
    ow_catalog *catalog;
    const ow_limits *limits;
    ow_algorithm algorithm; /* what AUTO means, wherever it can serve */
    ow_log *log;            /* optional */
    bool logs_paths;
    ow_tally tally;
} ow_service;

/* The service must outlive the handler. */
ow_handler ow_service_handler(ow_service *service);

#endif
