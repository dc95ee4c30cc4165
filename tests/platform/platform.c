/* What is asked of the operating system. */
#include "platform/errno_text.h"
#include "platform/processors.h"
#include "support/check.h"
#include "support/process.h"

#include <errno.h>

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_errno_has_the_systems_words),
        cmocka_unit_test(the_processor_quota_is_the_least_of_a_group_and_its_parents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
