#include "bench/run/micro/micro.h"

#include "bench/run/stopwatch.h"
#include "solvers/built.h"
#include "solvers/core/error.h"
#include "solvers/core/geometry.h"
#include "solvers/core/registry.h"

#define DECLARE(variant) extern const kernel_set kernels_##variant;
#define ADDRESS(variant) &kernels_##variant,
BUILT_VARIANTS(DECLARE)
static const kernel_set *const sets[] = {BUILT_VARIANTS(ADDRESS) NULL};

enum { CALLS_PER_ROUND = 100 };

static ikb_status create_arm(ikb_task **task, ikb_error *error) {
    static const char *const names[KERNEL_ARM_HINGES] = {"1", "2", "3", "4", "5", "6", "7"};
    ikb_joint joints[KERNEL_ARM_HINGES];
    for (int i = 0; i < KERNEL_ARM_HINGES; i++) {
        joints[i] = ikb_default_joint();
        joints[i].name = names[i];
        joints[i].parent = i - 1;
        joints[i].kind = IKB_HINGE;
        joints[i].lower = -3;
        joints[i].upper = 3;
        vec3_write(joints[i].origin.position, (vec3){0.05, 0.02, 0.2});
        vec3_write(joints[i].axis, (vec3){0, i % 2, 1 - i % 2});
    }
    ikb_goal goal = ikb_default_goal();
    goal.tip = KERNEL_ARM_HINGES - 1;
    goal.match = IKB_MATCH_POSE;
    ikb_task_config config = ikb_default_task_config();
    config.goals = &goal;
    config.goal_count = 1;
    ikb_rig *rig;
    TRY(ikb_rig_create(&rig, joints, KERNEL_ARM_HINGES, error));
    ikb_status status = ikb_task_create(task, rig, &config, error);
    ikb_rig_destroy(rig);
    return status;
}

static double ns_per_problem(const kernel_set *set, const kernel *timed, void *state) {
    stopwatch_reading reading = stopwatch_repeat(timed->run, state, CALLS_PER_ROUND);
    return reading.real_ns / (KERNEL_PASSES * isa_lane_count(set->isa, set->precision));
}

static ikb_status measure_set(kernel_timing *rows, const kernel_set *set, const ikb_task *arm,
                              ikb_error *error) {
    void *state;
    TRY(set->create(&state, arm, error));
    double peak = set->peak.flops / ns_per_problem(set, &set->peak, state);
    for (int k = 0; k < KERNEL_COUNT; k++) {
        const kernel *timed = &set->kernels[k];
        double ns = ns_per_problem(set, timed, state);
        rows[k] = (kernel_timing){timed->name,    set->isa,
                                  set->precision, rows[k].name ? fmin(rows[k].ns, ns) : ns,
                                  timed->flops,   fmax(rows[k].peak_flops_per_ns, peak)};
    }
    set->destroy(state);
    return IKB_OK;
}

ikb_status micro_measure(micro_results *out, int rounds, ikb_error *error) {
    *out = (micro_results){0};
    ikb_task *arm;
    ikb_status status = create_arm(&arm, error);
    TRY(status);
    for (int round = 0; round < rounds; round++) {
        out->count = 0;
        for (const kernel_set *const *set = sets; *set && status == IKB_OK; set++) {
            if (ikb_isa_available((*set)->isa)) {
                status = measure_set(out->rows + out->count, *set, arm, error);
                out->count += KERNEL_COUNT;
            }
        }
    }
    ikb_task_destroy(arm);
    return status;
}
