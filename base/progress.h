/* Progress on standard error: one changing line on a terminal, and a line now and then in a log. */
#ifndef IKBENCH_BASE_PROGRESS_H
#define IKBENCH_BASE_PROGRESS_H

/* Starts a stage of `steps` steps. Until the first, the functions below draw nothing. */
void progress_stage(double steps, const char *format, ...) __attribute__((format(printf, 2, 3)));
void progress_advance(double steps);
/* Clears the line, for a warning or at the end. */
void progress_clear(void);

#endif
