/* What is asked of the operating system. */
#include "platform/errno_text.h"
#include "platform/folder.h"
#include "platform/processors.h"
#include "support/check.h"
#include "support/process.h"

#include <errno.h>
#include <sys/resource.h>

TEST(an_errno_has_the_systems_words)
{
    assert_string_equal(ow_describe_errno(ENOENT).text, strerror(ENOENT));
    require(*ow_describe_errno(123456).text);
}

TEST(the_processor_quota_is_the_least_of_a_group_and_its_parents)
{
    assert_int_equal(ow_processor_quota(scratch("none").text), 0);
    write_scratch("v2/proc/self/cgroup", "0::/pods/one\n");
    write_scratch("v2/sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
    assert_int_equal(ow_processor_quota(scratch("v2").text), 0);
    write_scratch("v2/sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    write_scratch("v2/sys/fs/cgroup/cpu.max", "800000 100000\n");
    assert_int_equal(ow_processor_quota(scratch("v2").text), 3);

    write_scratch("v1/proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a\n");
    write_scratch("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_scratch("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(ow_processor_quota(scratch("v1").text), 0);
    write_scratch("v1/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(ow_processor_quota(scratch("v1").text), 1);
}

static int is_not_hidden(const struct dirent *entry)
{
    return *entry->d_name != '.';
}

TEST(a_folder_is_listed_in_the_order_of_its_names_bytes)
{
    static const char *const written[] = {"listed/b", "listed/.c", "listed/a/x", "listed/Z"};
    for (size_t i = 0; i < OW_COUNT(written); i++)
        write_scratch(written[i], "");
    ow_folder folder;
    assert_ok(ow_folder_list(scratch("listed").text, is_not_hidden, &folder, &error));
    assert_int_equal(folder.count, 3);
    for (size_t i = 0; i < folder.count; i++)
        assert_int_equal(*folder.entries[i]->d_name, "Zab"[i]);
    ow_folder_free(&folder);
}

TEST(running_out_of_descriptors_is_told_from_a_folder_that_cannot_be_listed)
{
    ow_folder folder;
    assert_refused(ow_folder_list(scratch("absent").text, NULL, &folder, &error), OW_IO,
                   strerror(ENOENT));
    assert_int_equal(folder.count, 0);

    struct rlimit usual;
    require(!getrlimit(RLIMIT_NOFILE, &usual));
    require(!setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max}));
    ow_error why;
    ow_status status = ow_folder_list(scratch("").text, NULL, &folder, &why);
    require(!setrlimit(RLIMIT_NOFILE, &usual));
    assert_int_equal(status, OW_NO_MEMORY);
    assert_string_equal(why.message, strerror(EMFILE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_errno_has_the_systems_words),
        cmocka_unit_test(the_processor_quota_is_the_least_of_a_group_and_its_parents),
        cmocka_unit_test(a_folder_is_listed_in_the_order_of_its_names_bytes),
        cmocka_unit_test(running_out_of_descriptors_is_told_from_a_folder_that_cannot_be_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
