/* Opens a run's results.db. */
#ifndef IKBENCH_STORE_OPEN_H
#define IKBENCH_STORE_OPEN_H

#include <sqlite3.h>

#include <ikbench/ikbench.h>

/* For reading. Refuses a folder without a run, and a newer format. Close with sqlite3_close(). */
ikb_status store_open(sqlite3 **db, const char *folder, ikb_error *error);

#endif
