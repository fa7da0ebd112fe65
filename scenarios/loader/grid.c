#include "scenarios/loader/grid.h"

#include "scenarios/loader/labels.h"
#include "scenarios/loader/problem_config.h"
#include "solvers/core/goal.h"

enum { USUAL_CELLS = 20, USUAL_ORIENTATIONS = 32 };

#define GOLDEN_RATIO 1.618033988749895
#define POSE_LIMIT 1e10

typedef struct bounds {
    double lower, upper;
    bool is_given;
} bounds;

bool is_grid_key(const char *key) {
    const char *const keys[] = {GRID_KEYS};
    return text_index((text_list){(const char **)keys, COUNT_OF(keys)}, key) >= 0;
}

/* ---- Cells ---- */

/* The cube that holds the first goal's chain at full extent. */
static ikb_status find_usual_bounds(bounds box[3], const scenario *self, ikb_error *error) {
    labeller limits = {0};
    ikb_status status = labeller_create(&limits, self->task, error);
    if (status == IKB_OK) {
        labeller_set_start(&limits, self->config->start);
        const reach_bound *tip = &limits.goals[0].tip;
        double extent = tip->shell.outer + tip->slide;
        double centre[3] = {0, 0, 0};
        if (isnormal(extent) && ikb_task_goal(self->task, 0)->relative_to < 0) {
            vec3_write(centre, tip->centre);
        } else {
            extent = ikb_task_reach(self->task);
        }
        for (int i = 0; i < 3; i++) {
            box[i] = (bounds){centre[i] - extent, centre[i] + extent};
        }
    }
    labeller_free(&limits);
    return status;
}

static ikb_status read_bounds(bounds *range, const setting *value, length_units units,
                              ikb_error *error) {
    if (!value) {
        return IKB_OK;
    }
    bool is_pair = value->kind == SETTING_LIST;
    if (is_pair && value->count != 2) {
        return SETTING_FAIL(value, error, "expected [lower, upper], or one length for a slice");
    }
    range->is_given = true;
    TRY(setting_length(&range->lower, is_pair ? value->first : value, units, error));
    TRY(setting_length(&range->upper, is_pair ? value->last : value, units, error));
    if (range->lower > range->upper || !isfinite(range->upper - range->lower)) {
        return SETTING_FAIL(value, error, "expected [lower, upper], with the lower bound first");
    }
    return IKB_OK;
}

/* From the lower bound where that is given, and otherwise at whole steps from the origin. */
static ikb_status divide_by_step(grid_axis *along, bounds range, const setting *value,
                                 length_units units, ikb_error *error) {
    TRY(setting_length(&along->step, value, units, error));
    if (!(along->step > 0)) {
        return SETTING_FAIL(value, error, "must be above 0, not %s", value->text);
    }
    along->first = range.is_given ? range.lower : ceil(range.lower / along->step) * along->step;
    double cells = floor((range.upper - along->first) / along->step + 1e-9) + 1;
    if (!(cells <= GRID_CELL_LIMIT)) {
        return SETTING_FAIL(value, error, "this makes more cells than the limit of %d",
                            GRID_CELL_LIMIT);
    }
    along->cells = (int)fmax(cells, 1);
    return IKB_OK;
}

/* From bound to bound. */
static ikb_status divide_into_cells(grid_axis *along, bounds range, const setting *value,
                                    ikb_error *error) {
    double width = range.upper - range.lower;
    along->cells = USUAL_CELLS;
    TRY(setting_integer(&along->cells, value, 1, GRID_CELL_LIMIT, error));
    along->cells = width > 0 ? along->cells : 1;
    along->step = along->cells > 1 ? width / (along->cells - 1) : 0;
    along->first = along->cells > 1 ? range.lower : range.lower + width / 2;
    return IKB_OK;
}

static ikb_status read_axes(grid_layout *grid, const scenario *self, const setting *targets,
                            length_units units, ikb_error *error) {
    const setting *step = setting_get(targets, "step");
    const setting *size = step ? step : setting_get(targets, "cells");
    if (step && setting_get(targets, "cells")) {
        return SETTING_FAIL(step, error, "give 'step' or 'cells', not both");
    }
    bool has_three = size && size->kind == SETTING_LIST;
    if (has_three && size->count != 3) {
        return SETTING_FAIL(size, error, "expected one value, or three for x, y and z");
    }
    bounds box[3];
    double cells = 1;
    TRY(find_usual_bounds(box, self, error));
    const setting *value = setting_first_of(size);
    for (int i = 0; i < 3; i++) {
        TRY(read_bounds(&box[i], setting_get(targets, WORDS("x", "y", "z")[i]), units, error));
        TRY(step ? divide_by_step(&grid->axes[i], box[i], value, units, error)
                 : divide_into_cells(&grid->axes[i], box[i], value, error));
        cells *= grid->axes[i].cells;
        value = has_three ? value->next : value;
    }
    return cells <= GRID_CELL_LIMIT
               ? IKB_OK
               : SETTING_FAIL(size, error, "this makes %.6g cells, and the limit is %d", cells,
                              GRID_CELL_LIMIT);
}

static int common_factor(int a, int b) {
    return b == 0 ? a : common_factor(b, a % b);
}

static int choose_stride(int cells) {
    int stride = (int)(cells / GOLDEN_RATIO) + 1;
    while (common_factor(cells, stride) > 1) {
        stride++;
    }
    return stride;
}

/* ---- Orientations ---- */

/* A Fibonacci spiral: equal areas in height, and the golden angle from each point to the next. */
static vec3 spread_direction(int index, int count) {
    double height = 1 - (2 * index + 1.0) / count;
    double radius = sqrt(1 - height * height);
    double heading = 2 * PI * index / GOLDEN_RATIO;
    return (vec3){radius * cos(heading), radius * sin(heading), height};
}

/* Reach depends most on where the tool points, so those directions are the ones spread best. With a
 * roll about each that takes another irrational step, they fill all rotations evenly too. */
static quat spread_rotation(const ikb_goal *goal, int index, int count) {
    vec3 forward = vec3_unit(vec3_read(goal->forward));
    return quat_mul(quat_between(forward, spread_direction(index, count)),
                    quat_about(forward, 2 * PI * index * sqrt(2)));
}

/* A rotation, or a direction for the goal's `forward` such as -z. */
static ikb_status read_orientation(quat *rotation, const ikb_goal *goal, const setting *value,
                                   ikb_error *error) {
    double numbers[4];
    if (value->kind == SETTING_TEXT && !strpbrk(value->text, "xyzXYZ")) {
        return SETTING_FAIL(value, error,
                            "expected a list of rotations or axes, as in [[0, 180deg, 0], -z]");
    }
    if (value->kind == SETTING_TEXT) {
        TRY(setting_direction(numbers, value, error));
        *rotation = quat_between(vec3_unit(vec3_read(goal->forward)), vec3_read(numbers));
    } else {
        TRY(setting_rotation(numbers, value, error));
        *rotation = quat_read(numbers);
    }
    return IKB_OK;
}

static ikb_status read_orientations(grid_layout *grid, scenario *self, const setting *value,
                                    ikb_error *error) {
    const ikb_goal *goal = ikb_task_goal(self->task, 0);
    bool turns = goal_matches_rotation(goal);
    bool is_listed = value && value->kind == SETTING_LIST;
    if (value && !turns) {
        return SETTING_FAIL(value, error,
                            "the first goal matches no rotation; give it 'match: pose' or 'axis'");
    }
    int count = is_listed ? value->count : turns ? USUAL_ORIENTATIONS : 1;
    TRY(setting_integer(&count, is_listed ? NULL : value, 1, GRID_ORIENTATION_LIMIT, error));
    if (count < 1 || count > GRID_ORIENTATION_LIMIT) {
        return SETTING_FAIL(value, error, "expected 1 to %d rotations", GRID_ORIENTATION_LIMIT);
    }
    quat *rotations = TRY_NEW(&self->memory, quat, count);
    if (!rotations) {
        return FAIL_MEMORY(error);
    }
    const setting *item = is_listed ? value->first : NULL;
    for (int i = 0; i < count; i++) {
        if (item) {
            TRY(read_orientation(&rotations[i], goal, item, error));
            item = item->next;
        } else {
            rotations[i] = turns ? spread_rotation(goal, i, count) : QUAT_IDENTITY;
        }
    }
    grid->orientations = count;
    self->config->orientations = rotations;
    return IKB_OK;
}

ikb_status grid_read(scenario *self, const setting *targets, length_units units, ikb_error *error) {
    grid_layout *grid = TRY_NEW(&self->memory, grid_layout, 1);
    if (!grid) {
        return FAIL_MEMORY(error);
    }
    TRY(read_axes(grid, self, targets, units, error));
    TRY(read_orientations(grid, self, setting_get(targets, "orientations"), error));
    TRY(setting_flag(&grid->diagnoses, setting_get(targets, "diagnose"), error));
    grid->stride = choose_stride(grid_cell_count(grid));
    grid->metres_per_unit = units.metres_per_unit;
    uint64_t poses = (uint64_t)grid_cell_count(grid) * (uint64_t)grid->orientations;
    if ((double)poses > POSE_LIMIT) {
        return SETTING_FAIL(targets, error, "this makes %.6g poses, and the limit is %g",
                            (double)poses, POSE_LIMIT);
    }
    self->count = setting_get(targets, "count") && self->count < poses ? self->count : poses;
    self->grid = grid;
    return IKB_OK;
}

/* Each pass over the cells takes every cell one orientation further, from one of its own. */
void grid_place_target(ikb_target *target, const scenario *from, uint64_t problem) {
    const grid_layout *grid = from->grid;
    uint64_t cells = (uint64_t)grid_cell_count(grid);
    int cell = grid_cell_of(grid, problem);
    for (int axis = 0; axis < 3; axis++) {
        target->position[axis] = grid_coordinate(grid->axes[axis], grid_index(grid, cell, axis));
    }
    uint64_t turn = (problem / cells + problem % cells) % (uint64_t)grid->orientations;
    quat_write(target->rotation, from->config->orientations[turn]);
}
