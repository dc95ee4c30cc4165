/* Filling a server's catalogue from the files and folders that it was given. */
#ifndef OW_CLI_STOCK_H
#define OW_CLI_STOCK_H

#include "cli/cli.h"
#include "service/catalog.h"

/* Loads and indexes several maps at a time, and logs each as it is ready. One bad map fails the
 * whole. */
ow_status stock_catalog(ow_catalog *catalog, char **paths, size_t path_count,
                        const word_list *settings, size_t threads, ow_error *error);

#endif
