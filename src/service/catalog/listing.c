#include "service/catalog/listing.h"

#include "platform/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int by_file(const void *file, const void *item)
{
    return strcmp(file, (*(ow_source *const *)item)->file.file);
}

static int in_order(const void *a, const void *b)
{
    return by_file((*(ow_source *const *)a)->file.file, b);
}

static bool add_source(ow_listing *listing, const ow_map_file *file)
{
    size_t file_size = strlen(file->file) + 1, name_size = strlen(file->name) + 1;
    ow_source *added =
        OW_RESERVE(&listing->sources, 1) ? calloc(1, sizeof *added + file_size + name_size) : NULL;
    if (!added)
        return false;
    added->file = *file;
    added->file.file = memcpy(added->text, file->file, file_size);
    added->file.name = memcpy(added->text + file_size, file->name, name_size);
    listing->sources.items[listing->sources.count++] = added;
    return true;
}

static void mark_unlisted(ow_listing *listing, const char *folder)
{
    for (size_t i = 0; i < listing->sources.count; i++) {
        ow_source *s = listing->sources.items[i];
        if (s->presence == OW_ABSENT && ow_file_is_within(s->file.file, folder))
            s->presence = OW_UNLISTED;
    }
}

static ow_source *find_among(const ow_listing *listing, size_t count, const char *file)
{
    ow_source **found =
        count ? bsearch(file, (void *)listing->sources.items, count, sizeof(ow_source *), by_file)
              : NULL;
    return found ? *found : NULL;
}

ow_source *ow_listing_find(const ow_listing *listing, const char *file)
{
    return find_among(listing, listing->sources.count, file);
}

static void take_files(ow_listing *listing, ow_map_files *files, bool first)
{
    size_t known = listing->sources.count;
    for (size_t i = 0; i < known; i++)
        listing->sources.items[i]->presence = files->text.failed ? OW_UNLISTED : OW_ABSENT;
    for (size_t i = 0; i < files->unlisted.count; i++)
        mark_unlisted(listing, files->unlisted.items[i]);
    for (size_t i = 0; i < files->found.count; i++) {
        const ow_map_file *file = &files->found.items[i];
        ow_source *found = find_among(listing, known, file->file);
        if (found) {
            found->presence = OW_PRESENT;
        } else if (!first && !file->in_folder && ow_file_stamp(file->file) == OW_MISSING_STAMP) {
            mark_unlisted(listing, file->file);
            ow_error_set(&files->failure, OW_MISSING_FILE, "%s is missing",
                         ow_quote(file->file).text);
        } else if (!add_source(listing, file)) {
            ow_error_set(&files->failure, OW_NO_MEMORY, "out of memory");
        }
    }
    if (listing->sources.count > known)
        qsort((void *)listing->sources.items, listing->sources.count, sizeof(ow_source *),
              in_order);
}

ow_status ow_listing_update(ow_listing *listing, char *const *paths, size_t path_count, bool first,
                            ow_error *error)
{
    ow_map_files files = {0};
    for (size_t i = 0; i < path_count; i++)
        ow_map_files_add(&files, paths[i], NULL);
    /* No map names its project or world, so any of them may have gained one. */
    if (files.failure.status == OW_OK && files.shared_files != listing->shared_files) {
        listing->shared_files = files.shared_files;
        for (size_t i = 0; i < listing->sources.count; i++)
            listing->sources.items[i]->is_outdated = true;
    }
    take_files(listing, &files, first);
    *error = files.failure;
    ow_map_files_free(&files);
    return error->status;
}

const ow_load_result *ow_source_latest(const ow_source *source)
{
    return source->failed.watched.count ? &source->failed : &source->served;
}

static bool may_succeed(const ow_source *other, const ow_source *source)
{
    const char *ours = source->file.name, *theirs = other->file.name;
    if (other->gone || other->presence != OW_PRESENT)
        return false;
    bool undecided =
        other->loading || other->due || other->pending || !ow_source_latest(other)->watched.count;
    /* A broken successor is like a broken save, which leaves the last good version in service. */
    if (!strcmp(ours, theirs))
        return undecided || other->failed.error.status != OW_OK;
    /* The levels of an LDtk project are named as if it were a folder. */
    return undecided && (ow_file_is_within(ours, theirs) || ow_file_is_within(theirs, ours));
}

bool ow_source_has_successor(const ow_listing *listing, const ow_source *source)
{
    for (size_t i = 0; i < listing->sources.count; i++) {
        const ow_source *other = listing->sources.items[i];
        if (may_succeed(other, source) && !ow_source_is_part(listing, other))
            return true;
    }
    return false;
}

/* The images of a map that is leaving become maps themselves, unless its successor may name them
 * too. */
static bool keeps_its_parts(const ow_listing *listing, const ow_source *source)
{
    for (size_t i = 0; source->leaving && i < listing->sources.count; i++) {
        const ow_source *other = listing->sources.items[i];
        if (may_succeed(other, source) && !ow_source_may_be_part(other))
            return true;
    }
    return !source->leaving;
}

static bool add_references(ow_listing *listing, const ow_load_result *result)
{
    if (!OW_RESERVE(&listing->referred, result->references.count))
        return false;
    for (size_t i = 0; i < result->references.count; i++)
        listing->referred.items[listing->referred.count++] =
            ow_file_identity(result->references.items[i]);
    return true;
}

bool ow_listing_update_references(ow_listing *listing)
{
    bool whole = true;
    listing->referred.count = 0;
    for (size_t i = 0; i < listing->sources.count; i++) {
        const ow_source *s = listing->sources.items[i];
        if (!keeps_its_parts(listing, s))
            continue;
        whole &= add_references(listing, &s->served) && add_references(listing, &s->failed);
        if (!s->loading || s->load.stage == OW_STAGE_INDEX)
            whole &= add_references(listing, &s->load.result);
    }
    if (listing->referred.count)
        qsort(listing->referred.items, listing->referred.count, sizeof(uint64_t), ow_order_uint64);
    return whole;
}

bool ow_source_may_be_part(const ow_source *source)
{
    return source->file.in_folder && ow_map_file_may_be_part(source->file.file);
}

static bool has_sibling(const char *file, const char *extension)
{
    char sibling[PATH_MAX];
    snprintf(sibling, sizeof sibling, "%.*s%s", (int)(ow_file_extension(file) - file), file,
             extension);
    return ow_file_stamp(sibling) != OW_MISSING_STAMP;
}

/* An image beside a ROS YAML file belongs to it, even while the YAML is too broken to name it. A
 * dangling link is no map either. */
bool ow_source_is_part(const ow_listing *listing, const ow_source *source)
{
    if (source->is_export || !ow_source_may_be_part(source))
        return source->is_export;
    const char *file = source->file.file;
    uint64_t identity = ow_file_identity(file);
    return !identity || has_sibling(file, ".yaml") || has_sibling(file, ".yml") ||
           (listing->referred.count &&
            bsearch(&identity, listing->referred.items, listing->referred.count, sizeof identity,
                    ow_order_uint64));
}

static void free_source(ow_source *source)
{
    ow_load_result_free(&source->served);
    ow_load_result_free(&source->failed);
    ow_load_result_free(&source->load.result);
    free(source);
}

void ow_listing_prune(ow_listing *listing)
{
    size_t kept = 0;
    for (size_t i = 0; i < listing->sources.count; i++) {
        ow_source *s = listing->sources.items[i];
        if (s->presence != OW_ABSENT || s->loading || ow_source_latest(s)->watched.count)
            listing->sources.items[kept++] = s;
        else
            free_source(s);
    }
    listing->sources.count = kept;
}

void ow_listing_free(ow_listing *listing)
{
    for (size_t i = 0; i < listing->sources.count; i++)
        free_source(listing->sources.items[i]);
    free((void *)listing->sources.items);
    free(listing->referred.items);
}
