/* The entry points of a method that is written in Python. */
#ifndef IKBENCH_EXECUTE_PYTHON_METHODS_H
#define IKBENCH_EXECUTE_PYTHON_METHODS_H

#include "bench/execute/python/python.h"

/* Its `data`. */
typedef struct python_method {
    const python_plugin *of;
    int index; /* among the plugin's */
    bool takes_batches, takes_clips, lists;
} python_method;

void python_connect(ikb_method *method, const python_method *data);
bool python_is_supervised(void);

#endif
