/* The share of the processors that Linux's control groups give a process, as in a container. */
#ifndef TW_BASE_QUOTA_H
#define TW_BASE_QUOTA_H

/* The least of `cores` and the quotas of the process's groups, each rounded up to whole cores.
 * `list` is the file that names those groups, and `root` the folder where groups are mounted. */
int tw_cores_within_quota(int cores, const char *list, const char *root);

/* The cores that this process may run on, within its quota. */
int tw_core_count(void);

#endif
