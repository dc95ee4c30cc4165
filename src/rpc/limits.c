/* The table of limits, and the errors for a request that a server turns away. */
#include "rpc/limits.h"

#include "base/error.h"

#include <octway/plan.h>
#include <octway/travel.h>

#include <inttypes.h>

#define ROW(name, initial, least, most, meaning) \
    {#name, meaning, least, most, offsetof(ow_limits, name)},
const ow_limit ow_limit_table[OW_LIMIT_COUNT] = {OW_LIMITS(ROW)};

ow_limits ow_default_limits(void)
{
#define DEFAULT(name, initial, ...) .name = (initial),
    return (ow_limits){OW_LIMITS(DEFAULT)};
}

uint64_t ow_limit_get(const ow_limits *limits, const ow_limit *limit)
{
    return *(const uint64_t *)((const char *)limits + limit->offset);
}

ow_status ow_refuse_overload(const char *limit, uint64_t value, ow_error *error)
{
    return OW_FAIL(error, OW_OVERLOADED,
                   "the server is at its limit %s (%" PRIu64 "); retry, or try another replica",
                   limit, value);
}

ow_status ow_refuse_draining(ow_error *error)
{
    return OW_FAIL(error, OW_DRAINING, "the server is stopping; send this to another replica");
}
