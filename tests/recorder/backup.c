/* Backups, restoring them, and who may read what. */
#include "platform/folder.h"
#include "support/check.h"
#include "support/recorder.h"

#include <signal.h>
#include <sys/resource.h>

static void make_recording(const char *arguments, size_t events)
{
    recorder r = start_recorder(arguments);
    record_crowd(&r, "m", events, 1, false);
    stop_recorder(&r);
}

/* Leaves 20 more events, in the WAL alone. */
static void crash(const char *name, uint32_t sequence)
{
    char arguments[64];
    snprintf(arguments, sizeof arguments, "@/%s", name);
    recorder r = start_recorder(arguments);
    ow_db reader = start_reading(name);
    record_crowd(&r, "m", 20, sequence, false);
    kill_recorder(&r);
    ow_db_close(&reader);
}

static mode_t mode_of(const char *name)
{
    return stat_scratch(name).st_mode & ACCESSPERMS;
}

TEST(no_kind_of_copy_is_opened_beside_a_stale_wal)
{
    make_recording("@/stale.db", 500);
    assert_int_equal(octway("replay @/stale.db --backup @/backup.db").code, 0);
    copy_scratch("stale.db", "plain.db");
    copy_scratch("backup.db", "opened.db");
    make_recording("@/opened.db", 0);
    make_recording("@/unrelated.db", 3);
    crash("stale.db", 2);
    copy_scratch("stale.db", "apart/own.db");

    const char *copies[] = {"backup.db", "plain.db", "opened.db", "unrelated.db"};
    const char *commands[] = {"observe @/stale.db --listen 127.0.0.1:0", "replay @/stale.db",
                              "replay @/stale.db --match m --delete",
                              "replay @/stale.db --backup @/never.db"};
    for (size_t i = 0; i < OW_COUNT(copies); i++) {
        copy_scratch(copies[i], "stale.db");
        for (size_t n = 0; n < OW_COUNT(commands); n++)
            assert_contains(octway("%s", commands[n]).err, "belongs to another file");
    }
    copy_scratch("apart/own.db", "stale.db");
    assert_contains(octway("replay @/stale.db").out, "m: 520 events");
}

TEST(a_restore_replaces_the_file_and_keeps_what_it_replaced)
{
    make_recording("@/main.db", 500);
    assert_int_equal(octway("replay @/main.db --backup @/main.copy").code, 0);
    require(!chmod(scratch("main.db").text, 0640) && !chmod(scratch("main.copy").text, 0400));
    for (unsigned round = 1; round <= 2; round++) {
        crash("main.db", 2);
        assert_contains(octway("replay @/main.db --restore @/main.copy").out, "main.db.replaced-");
        assert_contains(octway("replay @/main.db.replaced-%u", round).out, "m: 520 events");
        assert_contains(octway("replay @/main.db").out, "m: 500 events");
        assert_int_equal(mode_of("main.db"), 0640);
    }
    assert_string_equal(octway("replay @/fresh.db --restore @/main.copy").out, "");
    assert_int_equal(mode_of("fresh.db"), 0600);
    assert_contains(octway("replay @/fresh.db").out, "m: 500 events");
}

TEST(a_restore_that_would_do_harm_changes_nothing)
{
    make_recording("@/other.db", 2000);
    ow_buffer bytes = read_scratch("other.db");
    memset(bytes.items + bytes.count - 8192, 0xff, 8192);
    write_scratch_bytes("damaged.db", bytes.items, bytes.count);
    write_scratch_bytes("short.db", bytes.items, bytes.count / 2);
    ow_buffer_free(&bytes);
    write_scratch("notes.txt", "not a database");

    recorder r = start_recorder("@/used.db");
    record_crowd(&r, "m", 5, 1, false);
    assert_contains(octway("replay @/used.db --restore @/other.db").err, "a recorder is using it");
    stop_recorder(&r);
    assert_contains(octway("replay @/used.db --restore @/damaged.db").err, "the copy is damaged");
    assert_contains(octway("replay @/used.db --restore @/short.db").err, "malformed");
    assert_contains(octway("replay @/used.db --restore @/notes.txt").err, "not an octway");
    assert_contains(octway("replay @/used.db --restore @/used.db").err, "the copy itself");
    assert_contains(octway("replay @/used.db --restore @/other.db --export").err, "more than one");
    assert_contains(octway("replay @/used.db").out, "m: 5 events");
    require(!stat_scratch("used.db.replaced-1").st_ino);
}

static size_t count_files(const char *folder)
{
    ow_folder listed;
    assert_ok(ow_folder_list(scratch(folder).text, NULL, &listed, &error));
    size_t count = listed.count - 2;
    ow_folder_free(&listed);
    return count;
}

/* SIGXFSZ kills it in the middle of its copy. If that is ignored, a write fails. */
static int run_with_little_room(const char *arguments, void (*on_signal)(int))
{
    struct rlimit usual;
    require(!getrlimit(RLIMIT_FSIZE, &usual) && !setrlimit(RLIMIT_CORE, &(struct rlimit){0}));
    signal(SIGXFSZ, on_signal);
    require(!setrlimit(RLIMIT_FSIZE, &(struct rlimit){64 * 1024, usual.rlim_max}));
    pid_t process = start_octway("copying", arguments);
    require(!setrlimit(RLIMIT_FSIZE, &usual));
    return wait_for_exit(process);
}

TEST(a_copy_that_is_killed_or_fails_leaves_nothing)
{
    make_recording("@/large.db", 5000);
    write_scratch("copies/target.db", "kept");
    const char *commands[] = {"replay @/large.db --backup @/copies/copy.db",
                              "replay @/copies/target.db --restore @/large.db"};
    for (size_t i = 0; i < OW_COUNT(commands); i++) {
        assert_int_equal(run_with_little_room(commands[i], SIG_DFL), 128 + SIGXFSZ);
        assert_int_equal(run_with_little_room(commands[i], SIG_IGN), 2);
        assert_int_equal(count_files("copies"), 1);
        assert_int_equal(stat_scratch("copies/target.db").st_size, 4);
    }
}

TEST(a_new_recording_is_private_and_a_backup_as_private_as_its_source)
{
    umask(0);
    recorder r = start_recorder("@/new.db");
    const char *files[] = {"new.db", "new.db-wal", "new.db-shm"};
    for (size_t i = 0; i < OW_COUNT(files); i++)
        assert_int_equal(mode_of(files[i]), 0600);
    assert_int_equal(octway("replay @/new.db --backup @/first.db").code, 0);
    assert_int_equal(mode_of("first.db"), 0600);
    require(!chmod(scratch("new.db").text, 0640));
    assert_int_equal(octway("replay @/new.db --backup @/second.db").code, 0);
    assert_int_equal(mode_of("second.db"), 0640);
    stop_recorder(&r);

    write_scratch("touched.db", "");
    make_recording("@/touched.db", 1);
    assert_int_equal(mode_of("touched.db"), 0660);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kind_of_copy_is_opened_beside_a_stale_wal),
        cmocka_unit_test(a_restore_replaces_the_file_and_keeps_what_it_replaced),
        cmocka_unit_test(a_restore_that_would_do_harm_changes_nothing),
        cmocka_unit_test(a_copy_that_is_killed_or_fails_leaves_nothing),
        cmocka_unit_test(a_new_recording_is_private_and_a_backup_as_private_as_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
