/* Lists of solutions in place of single answers, as in ikb_solver_config. */
#ifndef IKBENCH_LOADER_LIST_REQUEST_H
#define IKBENCH_LOADER_LIST_REQUEST_H

typedef struct list_request {
    int most; /* 0 for no lists */
    int searches;
} list_request;

#endif
