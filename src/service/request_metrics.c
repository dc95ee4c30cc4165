/* Writing a service's metrics. The labels come from the protocol's own names. */
#include "service/request_metrics.h"

#include "base/ascii.h"
#include "rpc/envelope.h"

#include <assert.h>
#include <string.h>

ow_operation_metrics *ow_metrics_of(ow_request_metrics metrics, uint32_t operation)
{
    const ProtobufCMessageDescriptor *type = &octway__v1__request__descriptor;
    assert(type->n_fields <= OW_REQUEST_FIELDS);
    const ProtobufCFieldDescriptor *field = ow_oneof_field(type, operation);
    return &metrics[field ? field - type->fields : 0];
}

static const char *name_of(uint32_t slot)
{
    return slot ? octway__v1__request__descriptor.fields[slot].name : "unknown";
}

static void write_count(ow_buffer *out, uint32_t slot, const char *outcome, const char *method,
                        uint64_t count)
{
    ow_metric_sample(out, "requests_total",
                     OW_LABELS("operation", name_of(slot), "outcome", outcome, "method", method),
                     count);
}

static void write_answers(ow_buffer *out, uint32_t slot, const ow_operation_metrics *metrics)
{
    for (unsigned outcome = 0; outcome < OW_OUTCOMES; outcome++) {
        for (unsigned method = 0; method < OW_ALGORITHMS; method++) {
            uint64_t count = ow_counter_get(&metrics->answered[outcome][method]);
            if (count)
                write_count(out, slot, outcome ? ow_outcome_name((ow_outcome)outcome) : "ok",
                            method ? ow_algorithm_name((ow_algorithm)method) : "none", count);
        }
    }
}

/* Statuses that share an error code are added together. Find's series are written even at 0, since
 * Prometheus's rate() misses the first increase of a new series. */
static void write_refusals(ow_buffer *out, uint32_t slot, const ow_counter *counts)
{
    const ProtobufCEnumDescriptor *codes = &octway__v1__error_code__descriptor;
    for (unsigned i = 1; i < codes->n_values; i++) {
        uint64_t count = 0;
        for (unsigned status = 0; status < OW_STATUS_COUNT; status++) {
            if ((int)ow_error_code((ow_status)status) == codes->values[i].value)
                count += ow_counter_get(&counts[status]);
        }
        char outcome[64] = {0};
        const char *name = codes->values[i].name + strlen("ERROR_CODE_");
        assert(strlen(name) < sizeof outcome);
        for (size_t at = 0; name[at]; at++)
            outcome[at] = (char)(name[at] == '_' ? '-' : ow_to_lower(name[at]));
        if (count || !strcmp(name_of(slot), "find"))
            write_count(out, slot, outcome, "none", count);
    }
}

void ow_write_request_metrics(ow_buffer *out, const ow_request_metrics metrics)
{
    uint32_t slots = octway__v1__request__descriptor.n_fields;
    ow_metric_begin(out, "requests_total", "Requests answered or refused.");
    for (uint32_t slot = 0; slot < slots; slot++) {
        write_answers(out, slot, &metrics[slot]);
        write_refusals(out, slot, metrics[slot].refused);
    }
    ow_metric_begin(out, "request_duration_seconds", "From a request's arrival to its answer.");
    for (uint32_t slot = 0; slot < slots; slot++) {
        const ow_histogram *durations = &metrics[slot].durations;
        if (ow_counter_get(&durations->sum_ns))
            ow_metric_histogram(out, "request_duration_seconds", "operation", name_of(slot),
                                durations);
    }
}

static size_t map_bytes(const ow_entry *entry)
{
    return ow_map_bytes(entry->map);
}

static size_t index_bytes(const ow_entry *entry)
{
    return entry->index ? ow_index_bytes(entry->index) : 0;
}

static void write_each_map(ow_buffer *out, const ow_edition *edition, const char *name,
                           const char *help, size_t (*measure)(const ow_entry *))
{
    ow_metric_begin(out, name, help);
    for (size_t i = 0; i < edition->entries.count; i++) {
        const ow_entry *entry = edition->entries.items[i];
        ow_metric_sample(out, name, OW_LABELS("map", entry->name), measure(entry));
    }
}

void ow_write_map_metrics(ow_buffer *out, ow_catalog *catalog)
{
    ow_edition *edition = ow_catalog_edition(catalog);
    write_each_map(out, edition, "index_bytes", "Memory of a map's index.", index_bytes);
    write_each_map(out, edition, "map_bytes", "Memory of a map.", map_bytes);
    ow_metric_write(out, "maps", "Maps served by name.", edition->entries.count);
    ow_metric_write(out, "atlas_bytes", "Memory of the links between maps, and of their costs.",
                    ow_atlas_bytes(edition->atlas));
    ow_edition_release(edition);
    ow_metric_write(out, "cache_bytes", "Memory of the maps that PutMap keeps.",
                    ow_catalog_cached_bytes(catalog));
    ow_metric_write(out, "retired_bytes",
                    "Memory of the maps and indexes that reloads have replaced.",
                    ow_catalog_retired_bytes(catalog));
}
