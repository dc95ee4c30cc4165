/* Path descriptions. Whatever is read must read the same once it has been written. */
#include "fuzz.h"

enum {
    MOST_WRITTEN_STEPS = 1000,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ow_description *read = NULL, *again = NULL;
    char *text = NULL;
    if (ow_description_read(data, size, &read, NULL) == OW_OK &&
        read->path.steps <= MOST_WRITTEN_STEPS) {
        PROMISE(ow_description_write(read, &text, NULL) == OW_OK);
        PROMISE(ow_description_read(text, strlen(text), &again, NULL) == OW_OK);
        PROMISE(ow_same_path(&read->path, &again->path));
        PROMISE(read->cost == again->cost && read->geometry.origin_x == again->geometry.origin_x);
        PROMISE(read->geometry.grid == again->geometry.grid);
        PROMISE(!read->walk || (read->walk->start_time == again->walk->start_time &&
                                read->walk->diagonal == again->walk->diagonal));
    }
    ow_description_free(read);
    ow_description_free(again);
    free(text);
    return 0;
}
