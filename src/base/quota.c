#include "base/quota.h"

#include "base/thread.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/compiler.h"

enum { LONGEST_GROUP = 1024 };

/* Reads the one or two numbers of a group's file. One that is missing, or is "max", is zero. */
static void read_group_file(const char *folder, const char *name, long long *first,
                            long long *second)
{
    char path[3 * LONGEST_GROUP], text[64] = "", *rest;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "r");
    if (file && !fgets(text, sizeof text, file)) text[0] = 0;
    if (file) (void)fclose(file);
    *first = strtoll(text, &rest, 10);
    if (second) *second = strtoll(rest, NULL, 10);
}

/* Version 2 has one file for a group's quota and period, and version 1 has two. */
static int within_group(int cores, const char *folder)
{
    long long quota, period;
    read_group_file(folder, "cpu.max", &quota, &period);
    if (quota <= 0) read_group_file(folder, "cpu.cfs_quota_us", &quota, NULL);
    if (quota > 0 && period <= 0) read_group_file(folder, "cpu.cfs_period_us", &period, NULL);
    return quota > 0 && period > 0 ? (int)TW_MIN(cores, (quota - 1) / period + 1) : cores;
}

/* Each group above limits it too. A container may see only the top one, under another path. */
static int within_groups(int cores, const char *root, const char *mount, char *group)
{
    for (;;) {
        char folder[2 * LONGEST_GROUP], *slash = strrchr(group, '/');
        (void)snprintf(folder, sizeof folder, "%s%s%s", root, mount, group);
        cores = within_group(cores, folder);
        if (!slash) return cores;
        *slash = 0;
    }
}

/* A line is "number:controllers:group", and version 2 names no controllers. */
static int within_line(int cores, const char *root, char *line)
{
    char *controllers = strchr(line, ':'), list[LONGEST_GROUP + 2];
    char *group = controllers ? strchr(++controllers, ':') : NULL;
    if (!group) return cores;
    *group++ = 0;
    group[strcspn(group, "\n")] = 0;
    if (!*controllers) return within_groups(cores, root, "", group);
    (void)snprintf(list, sizeof list, ",%s,", controllers);
    return strstr(list, ",cpu,") ? within_groups(cores, root, "/cpu", group) : cores;
}

int tw_cores_within_quota(int cores, const char *list, const char *root)
{
    FILE *file = fopen(list, "r");
    if (!file) return cores;
    for (char line[LONGEST_GROUP]; fgets(line, sizeof line, file);)
        cores = within_line(cores, root, line);
    (void)fclose(file);
    return cores;
}

int tw_core_count(void)
{
#if defined(__linux__)
    return tw_cores_within_quota(tw_allowed_cores(), "/proc/self/cgroup", "/sys/fs/cgroup");
#else
    return tw_allowed_cores();
#endif
}
