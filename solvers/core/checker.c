#include "solvers/core/checker.h"

#include "solvers/built.h"
#include "solvers/core/collisions.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

#define DECLARE(variant) extern const checker_variant checker_##variant;
#define ADDRESS(variant) &checker_##variant,
BUILT_VARIANTS(DECLARE)
static const checker_variant *const variants[] = {BUILT_VARIANTS(ADDRESS)};

static ikb_status find_variant(const checker_variant **found, ikb_isa isa, ikb_precision precision,
                               ikb_error *error) {
    if (ikb_isa_name(isa)) {
        TRY(isa_require(isa, error));
    }
    isa = isa == IKB_ISA_BEST ? isa_best() : isa;
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        if (variants[i]->isa == isa && variants[i]->precision == precision) {
            *found = variants[i];
            return IKB_OK;
        }
    }
    return FAIL(error, IKB_BAD_INPUT, "a checker needs a known instruction set and precision");
}

ikb_status ikb_checker_create(ikb_checker **checker, const ikb_task *task, ikb_isa isa,
                              ikb_precision precision, ikb_error *error) {
    *checker = NULL;
    if (!task || !ikb_task_settings(task)->collisions) {
        return FAIL(error, IKB_BAD_INPUT, "a checker needs a task with collisions");
    }
    ikb_checker made = {.task = task};
    TRY(find_variant(&made.variant, isa, precision, error));
    ikb_checker *self = malloc(sizeof *self);
    if (!self) {
        return FAIL_MEMORY(error);
    }
    *self = made;
    ikb_status status = made.variant->create(&self->state, &self->bytes, task, error);
    if (status != IKB_OK) {
        ikb_checker_destroy(self);
        return status;
    }
    *checker = self;
    return IKB_OK;
}

void ikb_checker_destroy(ikb_checker *checker) {
    if (checker && checker->state) {
        checker->variant->destroy(checker->state);
    }
    free(checker);
}

static size_t pose_size_of(const ikb_checker *self) {
    return (size_t)ikb_rig_pose_size(ikb_task_rig(self->task));
}

/* Without results, every row counts as claimed. */
void checker_revoke_claims(ikb_checker *self, pose_rows rows, ikb_result *results, bool *collides) {
    size_t pose_size = pose_size_of(self);
    size_t own = problem_obstacles_of(self->task);
    if (collides) {
        memset(collides, 0, rows.count * sizeof *collides);
    }
    for (size_t row = 0; row < rows.count;) {
        pose_wave wave;
        size_t places[MOST_LANES];
        for (wave.count = 0; wave.count < self->variant->lanes && row < rows.count; row++) {
            size_t problem = rows.problems ? rows.problems[row] : row;
            places[wave.count] = row;
            wave.poses[wave.count] = rows.poses + row * pose_size;
            wave.obstacles[wave.count] = own > 0 ? rows.obstacles + problem * own : NULL;
            wave.count += !results || results[row].solved;
        }
        unsigned hits = wave.count > 0 ? self->variant->check(self->state, &wave) : 0;
        for (; hits; hits &= hits - 1) {
            size_t place = places[__builtin_ctz(hits)];
            if (results) {
                results[place].solved = 0;
            }
            if (collides) {
                collides[place] = true;
            }
        }
    }
}

int checker_keep_free(ikb_checker *self, double *poses, int count, const ikb_shape *obstacles) {
    static const size_t one_problem[MOST_LANES] = {0};
    size_t pose_size = pose_size_of(self);
    size_t kept = 0;
    for (int first = 0; first < count; first += MOST_LANES) {
        pose_rows rows = {poses + (size_t)first * pose_size, obstacles, one_problem,
                          (size_t)(count - first < MOST_LANES ? count - first : MOST_LANES)};
        bool collides[MOST_LANES];
        checker_revoke_claims(self, rows, NULL, collides);
        for (size_t i = 0; i < rows.count; i++) {
            if (!collides[i]) {
                memmove(poses + kept++ * pose_size, rows.poses + i * pose_size,
                        pose_size * sizeof *poses);
            }
        }
    }
    return (int)kept;
}

ikb_status ikb_check_poses(ikb_checker *checker, const double *poses, const ikb_shape *obstacles,
                           size_t count, bool *collides, ikb_error *error) {
    if (!checker || (count > 0 && (!poses || !collides))) {
        return FAIL(error, IKB_BAD_INPUT, "checking needs a checker, poses, and room for verdicts");
    }
    TRY(collisions_check_obstacles(checker->task, obstacles, count, error));
    checker_revoke_claims(checker, (pose_rows){poses, obstacles, NULL, count}, NULL, collides);
    return IKB_OK;
}
