/* A Snapshot finds the units that are present, and does no work for the others. */
#include "base/random.h"
#include "recorder/storage/recording.h"
#include "support/check.h"
#include "support/recorder.h"

enum {
    UNITS = 3000,
    EACH = 6,
    EVENTS = UNITS * EACH,
    END = 1 << 16,
};

static char names[UNITS][8];
static ow_walk_event events[UNITS][EACH];

static void await_index(const char *name)
{
    wait_until(!query_number(name, "SELECT count(*) FROM matches WHERE indexed_to < last"));
}

/* Most units stay briefly and end by leaving, so that at any time most are absent. */
static void invent_unit(size_t unit, ow_random *random)
{
    snprintf(names[unit], sizeof names[unit], "%04zu", unit);
    uint32_t span = 1U << ow_random_below(random, unit % 10 ? 8 : 14);
    uint64_t first = unit % 50 ? ow_random_below(random, END) : 0;
    for (uint32_t i = 0; i < EACH; i++) {
        uint64_t time = first + i * span / 2 + ow_random_below(random, 2 * span);
        bool leaves = i == EACH - 1 ? unit % 97 : !ow_random_below(random, 3);
        events[unit][i] = leaves ? leaving(names[unit], i, time) : walking(names[unit], i, time, 0);
    }
}

static const ow_walk_event *walk_in_force(size_t unit, uint64_t time)
{
    for (size_t i = EACH; i--;) {
        if (events[unit][i].walk.start_time <= time)
            return events[unit][i].left ? NULL : &events[unit][i];
    }
    return NULL;
}

static void assert_snapshot_is_true(recorder *r, const char *match, uint64_t time)
{
    const ow_client_reply *page = snapshot(r, (ow_snapshot){match, true, time});
    size_t seen = 0;
    for (size_t unit = 0; unit < UNITS; unit++) {
        const ow_walk_event *expected = walk_in_force(unit, time);
        if (!expected)
            continue;
        require(seen < page->count);
        assert_string_equal(page->events[seen].unit, expected->unit);
        assert_int_equal(page->events[seen++].walk.sequence, expected->walk.sequence);
        /* The page after a full one may be empty. */
        if (seen == page->count && page->more) {
            page = snapshot(r, (ow_snapshot){match, true, time, .after_unit = names[unit]});
            seen = 0;
        }
    }
    require(seen == page->count && !page->more);
}

static void assert_snapshots_are_true(recorder *r, const char *match)
{
    for (size_t unit = 0; unit < UNITS; unit += 37) {
        uint64_t time = events[unit][unit % EACH].walk.start_time;
        assert_snapshot_is_true(r, match, time);
        assert_snapshot_is_true(r, match, time - 1);
    }
    assert_snapshot_is_true(r, match, UINT64_MAX);
}

TEST(stays_are_right_in_any_order_and_after_an_upgrade)
{
    static ow_walk_event sent[EVENTS];
    ow_random random = {14};
    for (size_t unit = 0; unit < UNITS; unit++)
        invent_unit(unit, &random);
    memcpy(sent, events, sizeof sent);
    /* Small pages, so that most snapshots have several. */
    recorder r = start_recorder("@/stays.db --reply-bytes 2000");
    const char *matches[] = {"ordered", "shuffled"};
    for (size_t m = 0; m < OW_COUNT(matches); m++) {
        for (size_t first = 0; first < EVENTS; first += 1000)
            assert_ok(try_record(&r, matches[m], sent + first, 1000, &error));
        assert_snapshot_is_true(&r, matches[m], END / 2);
        await_index("stays.db");
        assert_snapshots_are_true(&r, matches[m]);
        for (uint32_t i = 1; i < EVENTS; i++) {
            uint32_t other = ow_random_below(&random, i + 1);
            ow_walk_event held = sent[i];
            sent[i] = sent[other];
            sent[other] = held;
        }
    }
    stop_recorder(&r);

    run_sql("stays.db", "CREATE TABLE before AS SELECT * FROM stays; DROP TABLE stays;"
                        "ALTER TABLE recording DROP COLUMN stamp; PRAGMA user_version = 1");
    r = start_recorder("@/stays.db");
    stop_recorder(&r);
    uint64_t count = query_number("stays.db", "SELECT count(*) FROM before");
    assert_int_equal(query_number("stays.db", "SELECT count(*) FROM stays"), count);
    assert_int_equal(query_number("stays.db", "SELECT count(*) FROM stays NATURAL JOIN before"),
                     count);
}

static int count_call(void *calls)
{
    ++*(size_t *)calls;
    return 0;
}

static int interrupt(void *context)
{
    return !context;
}

/* In thousands of SQLite's instructions. */
static size_t work_of(ow_db *db, const char *name, uint64_t time, size_t present)
{
    size_t calls = 0;
    ow_page page = {.full_bytes = SIZE_MAX, .most_bytes = SIZE_MAX};
    ow_db_interrupt_when(db, count_call, &calls);
    ow_match match = ow_match_find(db, name);
    ow_page_of_snapshot(db, &match, &(ow_snapshot_query){time, 0, ""}, &page);
    ow_db_interrupt_when(db, NULL, NULL);
    assert_ok(ow_db_outcome(db, &error));
    assert_int_equal(page.count, present);
    ow_buffer_free(&page.events);
    return calls;
}

TEST(units_that_have_left_cost_nothing_and_a_long_snapshot_can_be_stopped)
{
    recorder r = start_recorder("@/left.db");
    for (uint32_t sequence = 1; sequence <= 4; sequence++)
        record_crowd(&r, "m", 20000, sequence, sequence % 2 == 0);
    RECORD(&r, "m", walking("u1-stays", 0, 0, 0), walking("u7-leaves", 0, 0, 0),
           leaving("u7-leaves", 1, 5000));
    await_index("left.db");
    stop_recorder(&r);

    ow_db db = start_reading("left.db");
    const uint64_t times[] = {2000, 2999, 4000, 5000};
    for (size_t i = 0; i < OW_COUNT(times); i++) {
        /* Just before the crowd comes back, its stays are passed over in the index. */
        assert_in_range(work_of(&db, "m", times[i], times[i] < 5000 ? 2 : 1), 0,
                        times[i] == 2999 ? 200 : 10);
    }
    ow_page page = {.full_bytes = SIZE_MAX, .most_bytes = SIZE_MAX};
    ow_match match = ow_match_find(&db, "m");
    ow_db_interrupt_when(&db, interrupt, NULL);
    ow_page_of_snapshot(&db, &match, &(ow_snapshot_query){1000, 4000, ""}, &page);
    assert_refused(ow_db_end(&db, &error), OW_INTERRUPTED, "interrupted");
    assert_in_range(page.count, 0, 500);
    ow_buffer_free(&page.events);
    ow_db_close(&db);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stays_are_right_in_any_order_and_after_an_upgrade),
        cmocka_unit_test(units_that_have_left_cost_nothing_and_a_long_snapshot_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
