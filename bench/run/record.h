/* What every command that writes a run does first and last. */
#ifndef IKBENCH_RUN_RECORD_H
#define IKBENCH_RUN_RECORD_H

#include <limits.h>
#include <stdio.h>

#include "bench/store/store.h"
#include "scenarios/loader/scenario.h"

/* Makes a folder under results/ that is named for the time and that nobody else has. */
ikb_status record_fresh_folder(char folder[PATH_MAX], ikb_error *error);

/* Inside the caller's transaction, notes the command, which is the words after "ikbench", and for a
 * new run the version and the time. */
void record_command(store *run, text_list command);

/* Writes benchmark.json and the report, and the summary table to `summary` unless that is NULL. */
ikb_status record_publish(store *run, FILE *summary, ikb_error *error);

#endif
