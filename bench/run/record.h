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

/* A command that takes several steps leaves a note in its folder until record_publish(). The same
 * command can then tell what it left when it was killed from what is not its own to touch. */
ikb_status record_begin(const char *folder, text_list command, ikb_error *error);
bool record_was_begun(const char *folder, text_list command);
void record_end(const char *folder);

/* Writes benchmark.json and the report, and the summary table to `summary` unless that is NULL. */
ikb_status record_publish(store *run, FILE *summary, ikb_error *error);

#endif
