/* The rules that a solver must keep, each as a test on one trial. */
#ifndef IKBENCH_CHECK_CONTRACT_H
#define IKBENCH_CHECK_CONTRACT_H

#include "bench/execute/variant.h"
#include "bench/tools/check/trials.h"

/* From least to most grave. */
typedef enum grade { GRADE_SKIPPED, GRADE_PASSED, GRADE_NOTED, GRADE_FAILED } grade;

struct examination;

typedef struct rule {
    const char *name;
    grade (*test)(struct examination *self);
} rule;

/* For ordinary trials, ended by a NULL name. */
extern const rule contract_rules[];
extern const rule degenerate_rule;

/* Any grade but a pass comes with its reason. The solver may crash or hang in here. */
grade rule_apply(const rule *self, const trial *on, const variant *solver, ikb_error *reason);

#endif
