/* Replacing a file whose path is unusual, and reading the files of control groups. */
#define _XOPEN_SOURCE 700
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwork/module.h>

#include "base/quota.h"
#include "support/fixture.h"

#ifndef _WIN32

#include <fcntl.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[32];

static void enter_new_folder(void)
{
    (void)snprintf(folder, sizeof folder, "files-XXXXXX");
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void replace(const char *path, const char *text)
{
    assert_int_equal(tkw_file_replace(path, text, strlen(text)), 0);
}

static void assert_holds(const char *path, const char *expected)
{
    char text[64] = "";
    const int file = open(path, O_RDONLY);
    assert_true(read(file, text, sizeof text - 1) >= 0);
    close(file);
    assert_string_equal(text, expected);
}

TEST(a_file_that_is_open_is_written_on_and_not_replaced)
{
    enter_new_folder();
    for (int appends = 0; appends < 2; appends++) {
        const int log = open("log", O_WRONLY | O_CREAT | O_TRUNC | (appends ? O_APPEND : 0), 0600);
        char path[32];
        (void)snprintf(path, sizeof path, "/dev/fd/%d", log);
        assert_int_equal(symlink(path, "out"), 0);
        assert_int_equal(write(log, "a", 1), 1);
        replace(path, "b");
        replace("out", "c");
        assert_int_equal(write(log, "d", 1), 1);
        close(log);
        assert_holds("log", "abcd");
        assert_int_equal(unlink("out"), 0);
    }
    remove_folder();
}

TEST(links_stay_links_even_if_they_lead_to_no_file_yet)
{
    enter_new_folder();
    assert_int_equal(mkdir("inner", 0700), 0);
    assert_int_equal(symlink("inner/second", "first"), 0);
    assert_int_equal(symlink("target", "inner/second"), 0);
    replace("first", "new");
    assert_holds("inner/target", "new");
    replace("first", "newer");
    assert_holds("inner/target", "newer");
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_int_equal(tkw_file_replace("loop", "", 0), ELOOP);
    remove_folder();
}

TEST(a_name_may_be_as_long_as_the_file_system_allows)
{
    enter_new_folder();
    char name[256] = "";
    memset(name, 'n', sizeof name - 1);
    replace(name, "old");
    replace(name, "new");
    assert_holds(name, "new");
    remove_folder();
}

TEST(the_cores_are_limited_by_the_quota_of_each_control_group)
{
    enter_new_folder();
    assert_int_equal(tw_cores_within_quota(8, "list", "."), 8);
    assert_int_equal(mkdir("a", 0700) | mkdir("a/b", 0700) | mkdir("cpu", 0700), 0);
    replace("list", "3:cpuset:/\n0::/a/b\n");
    replace("a/b/cpu.max", "max 100000\n");
    assert_int_equal(tw_cores_within_quota(8, "list", "."), 8);
    replace("a/cpu.max", "250000 100000\n");
    assert_int_equal(tw_cores_within_quota(8, "list", "."), 3);
    assert_int_equal(tw_cores_within_quota(2, "list", "."), 2);

    replace("list", "4:cpu,cpuacct:/outside/the/container\n");
    replace("cpu/cpu.cfs_period_us", "100000\n");
    replace("cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(tw_cores_within_quota(8, "list", "."), 8);
    replace("cpu/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(tw_cores_within_quota(8, "list", "."), 1);
    remove_folder();
}

#endif

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
