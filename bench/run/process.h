/* The state that this process needs before it does anything else. */
#ifndef IKBENCH_RUN_PROCESS_H
#define IKBENCH_RUN_PROCESS_H

void process_prepare(char **argv);

#endif
