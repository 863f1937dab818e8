// The small text files of /proc and /sys. One that is missing reads as empty.
#ifndef DEVICE_SYSFS_H
#define DEVICE_SYSFS_H

char *sysfs_text(const char *folder, const char *name); // the caller frees it

// The rest of the first line that starts with `key`, less any colon and blanks; or NULL.
char *sysfs_value(const char *folder, const char *name, const char *key);

// NaN where there is no number, as for "max" and "-1".
double sysfs_number(const char *folder, const char *name, const char *key);

#endif
