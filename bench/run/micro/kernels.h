/* The parts of one Levenberg-Marquardt iteration, each callable on its own, in one variant. */
#ifndef IKBENCH_MICRO_KERNELS_H
#define IKBENCH_MICRO_KERNELS_H

#include <ikbench/ikbench.h>

typedef struct kernel {
    const char *name;
    double flops; /* per lane and pass; a multiply-add counts two */
    void (*run)(void *state);
} kernel;

/* `run` makes KERNEL_PASSES passes, so that the cost of calling it does not show. */
enum { KERNEL_PASSES = 64, KERNEL_COUNT = 4, KERNEL_ARM_HINGES = 7 };

typedef struct kernel_set {
    ikb_isa isa;
    ikb_precision precision;
    /* For an arm of KERNEL_ARM_HINGES limited hinges, each offset from the last, with a pose goal.
     */
    ikb_status (*create)(void **state, const ikb_task *arm, ikb_error *error);
    void (*destroy)(void *state);
    kernel peak; /* nothing but independent multiply-adds */
    kernel kernels[KERNEL_COUNT];
} kernel_set;

#endif
