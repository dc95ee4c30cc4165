/* The GridPath message of path.proto, to and from bytes. */
#include "path/run_writer.h"
#include "path/wire.h"

enum {
    CELL_X = 1,
    CELL_Y,
};

enum {
    PATH_START = 1,
    PATH_MOVES,
    PATH_GOAL,
    PATH_STEPS,
    PATH_LEGS,
};

static size_t cell_size(ow_cell cell)
{
    return ow_number_size(ow_zigzag(cell.x)) + ow_number_size(ow_zigzag(cell.y));
}

static uint8_t *put_cell(uint8_t *at, unsigned field, ow_cell cell)
{
    at = ow_put_nested(at, field, cell_size(cell));
    at = ow_put_number(at, CELL_X, ow_zigzag(cell.x));
    return ow_put_number(at, CELL_Y, ow_zigzag(cell.y));
}

ow_path_sizes ow_path_measure(const ow_path *path)
{
    ow_path_sizes sizes = {0};
    for (size_t i = 0; i < path->move_count; i++)
        sizes.moves += ow_varint_size(path->moves[i]);
    for (size_t i = 0; i < path->leg_count; i++) {
        sizes.legs += ow_varint_size(ow_zigzag(path->legs[i].x));
        sizes.legs += ow_varint_size(ow_zigzag(path->legs[i].y));
    }
    sizes.whole = ow_nested_size(cell_size(path->start)) + ow_nested_size(cell_size(path->goal)) +
                  ow_number_size(path->steps) + (sizes.moves ? ow_nested_size(sizes.moves) : 0) +
                  (sizes.legs ? ow_nested_size(sizes.legs) : 0);
    return sizes;
}

uint8_t *ow_put_path(uint8_t *at, const ow_path *path, const ow_path_sizes *sizes)
{
    at = put_cell(at, PATH_START, path->start);
    if (sizes->moves)
        at = ow_put_nested(at, PATH_MOVES, sizes->moves);
    for (size_t i = 0; i < path->move_count; i++)
        at = ow_put_varint(at, path->moves[i]);
    at = put_cell(at, PATH_GOAL, path->goal);
    at = ow_put_number(at, PATH_STEPS, path->steps);
    if (sizes->legs)
        at = ow_put_nested(at, PATH_LEGS, sizes->legs);
    for (size_t i = 0; i < path->leg_count; i++) {
        at = ow_put_varint(at, ow_zigzag(path->legs[i].x));
        at = ow_put_varint(at, ow_zigzag(path->legs[i].y));
    }
    return at;
}

ow_status ow_path_encode(const ow_path *path, uint8_t *bytes, size_t capacity, size_t *count)
{
    ow_path_sizes sizes = ow_path_measure(path);
    OW_TRY(ow_report_size(sizes.whole, capacity, count, NULL));
    ow_put_path(bytes, path, &sizes);
    return OW_OK;
}

/* Moves and legs share the caller's storage, since a path with both is refused. */
typedef struct decoder {
    uint32_t *storage;
    size_t capacity;
    size_t move_count, leg_numbers;
    bool failed;
} decoder;

static uint32_t narrow(decoder *d, uint64_t value)
{
    d->failed |= value > UINT32_MAX;
    return (uint32_t)value;
}

static uint32_t read_number(decoder *d, const ow_wire_field *field)
{
    d->failed |= field->type != OW_WIRE_VARINT;
    return narrow(d, field->value);
}

static void read_cell(decoder *d, ow_wire_field *outer, ow_cell *cell)
{
    for (ow_wire_field field; ow_wire_next(&outer->bytes, &field);) {
        if (field.number == CELL_X)
            cell->x = ow_unzigzag(read_number(d, &field));
        else if (field.number == CELL_Y)
            cell->y = ow_unzigzag(read_number(d, &field));
    }
    d->failed |= outer->type != OW_WIRE_BYTES || outer->bytes.failed;
}

static void store(decoder *d, uint32_t field, uint32_t number)
{
    size_t index = field == PATH_MOVES ? d->move_count++ : d->leg_numbers++;
    if (index < d->capacity)
        d->storage[index] = field == PATH_MOVES ? number : (uint32_t)ow_unzigzag(number);
}

/* A repeated field may come packed or one number at a time. */
static void read_repeated(decoder *d, ow_wire_field *field)
{
    if (field->type != OW_WIRE_BYTES) {
        store(d, field->number, read_number(d, field));
        return;
    }
    while (field->bytes.at != field->bytes.end)
        store(d, field->number, narrow(d, ow_wire_varint(&field->bytes)));
    d->failed |= field->bytes.failed;
}

ow_status ow_path_decode(const uint8_t *bytes, size_t size, ow_path *path, uint32_t *storage,
                         size_t capacity, size_t *count, ow_error *error)
{
    decoder d = {.storage = storage, .capacity = capacity};
    ow_path read = {0};
    ow_wire_reader reader = ow_wire_open(bytes, size);
    for (ow_wire_field field; ow_wire_next(&reader, &field);) {
        if (field.number == PATH_START)
            read_cell(&d, &field, &read.start);
        else if (field.number == PATH_GOAL)
            read_cell(&d, &field, &read.goal);
        else if (field.number == PATH_STEPS)
            read.steps = read_number(&d, &field);
        else if (field.number == PATH_MOVES || field.number == PATH_LEGS)
            read_repeated(&d, &field);
    }
    if (d.failed || reader.failed)
        return OW_FAIL(error, OW_MALFORMED, "the bytes are cut short, or not a GridPath message");
    if (d.leg_numbers % 2)
        return OW_FAIL(error, OW_MALFORMED, "the last leg has a dx and no dy");
    OW_TRY(ow_report_size(OW_MAX(d.move_count, d.leg_numbers), capacity, count, error));

    read.move_count = d.move_count;
    read.moves = d.move_count ? storage : NULL;
    read.leg_count = d.leg_numbers / 2;
    read.legs = d.leg_numbers ? (const ow_cell *)storage : NULL;
    OW_TRY(ow_path_check(&read, error));
    *path = read;
    return OW_OK;
}
