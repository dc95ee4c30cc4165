#include "service/catalog/report.h"

#include "service/catalog/refusals.h"
#include "text/json.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum {
    MOST_LISTED = 100,
};

uint64_t ow_listing_stamp(const ow_listing *listing, const ow_error *trouble)
{
    uint64_t stamp = trouble->status ? XXH3_64bits(trouble->message, strlen(trouble->message)) : 1;
    for (size_t i = 0; i < listing->sources.count; i++) {
        const ow_source *source = listing->sources.items[i];
        const ow_load_result *result = ow_source_latest(source);
        bool is_refused = result->error.status != OW_OK;
        if (!is_refused && !result->entries.count)
            continue;
        /* Renaming a folder renames its maps, and touches none of their files. */
        stamp += XXH3_64bits(source->file.name, strlen(source->file.name));
        for (size_t j = 0; j < result->watched.count; j++)
            stamp += result->watched.items[j].stamp + is_refused;
    }
    return stamp;
}

static void write_refusal(ow_buffer *out, const ow_source *source)
{
    ow_buffer_print(out, "{\"name\":");
    ow_json_write_text(out, source->file.name);
    ow_buffer_print(out, ",\"message\":");
    ow_json_write_text(out, source->failed.error.message);
    ow_buffer_print(out,
                    ",\"served\":%s,\"entries\":", source->served.entries.count ? "true" : "false");
    ow_write_hint_entries(out, source);
    ow_buffer_print(out, "}");
}

void ow_write_file_report(ow_buffer *out, const ow_listing *listing, const ow_error *trouble)
{
    ow_buffer_print(out, "{\"stamp\":\"%016" PRIx64 "\",\"refused\":[",
                    ow_listing_stamp(listing, trouble));
    size_t count = 0;
    for (size_t i = 0; i < listing->sources.count; i++) {
        const ow_source *source = listing->sources.items[i];
        if (source->failed.error.status == OW_OK || count++ >= MOST_LISTED)
            continue;
        ow_buffer_print(out, "%s", count > 1 ? "," : "");
        write_refusal(out, source);
    }
    ow_buffer_print(out, "],\"refusedCount\":%zu", count);
    if (trouble->status != OW_OK) {
        ow_buffer_print(out, ",\"trouble\":");
        ow_json_write_text(out, trouble->message);
    }
    ow_buffer_print(out, "}\n");
}
