/* A service within this process, so that a request message means on a file just what it would mean
 * to a server. */
#pragma once

#include "rpc/messages.h"
#include "service/catalog/catalog.h"

typedef struct local_service local_service;

/* Borrows the catalog. Destroy the service either way. */
ow_status local_service_create(ow_catalog *catalog, local_service **local, ow_error *error);
void local_service_destroy(local_service *local);

/* The reply lasts until the next. */
ow_status local_service_ask(local_service *local, Octway__V1__Request *request,
                            const ow_client_reply **reply, ow_error *error);
