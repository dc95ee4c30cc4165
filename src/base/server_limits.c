#include "base/server_limits.h"

#include <octway/search.h>

#include <string.h>

#define ROW(name, initial, least, most, meaning) \
    {#name, meaning, initial, least, most, offsetof(ow_limits, name)},
const ow_limit ow_limit_table[OW_LIMIT_COUNT] = {OW_LIMITS(ROW)};

ow_limits ow_default_limits(void)
{
    ow_limits limits = {0};
    for (size_t i = 0; i < OW_LIMIT_COUNT; i++)
        ow_limit_set(&limits, &ow_limit_table[i], ow_limit_table[i].initial);
    return limits;
}

uint64_t ow_limit_get(const ow_limits *limits, const ow_limit *limit)
{
    uint64_t value = 0;
    memcpy(&value, (const char *)limits + limit->offset, sizeof value);
    return value;
}

void ow_limit_set(ow_limits *limits, const ow_limit *limit, uint64_t value)
{
    memcpy((char *)limits + limit->offset, &value, sizeof value);
}
