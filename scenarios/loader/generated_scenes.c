#include "scenarios/loader/generated_scenes.h"

#include <inttypes.h>

#define SCENE_SEED UINT64_C(0x7363656e6573)

/* In reaches. */
#define USUAL_GAP 0.03
#define LEAST_GAP 1e-6
#define MOST_GAP 0.5

static ikb_status add_places(collision_draft *draft, furniture_kind kind, const setting *keys,
                             ikb_error *error) {
    surroundings *around = &draft->around;
    if (around->problems.count > 0) {
        return SETTING_FAIL(keys, error, "the problems have obstacles of their own already");
    }
    problem_scene empty = {0};
    for (const char *const *name = furniture_names(kind); *name; name++) {
        TRY(surroundings_add(around, &empty.obstacles, (scene_shape){*name}, keys, error));
    }
    return TRY_APPEND(around->memory, around->problems, empty) ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status read_order(furniture_order *order, const setting *keys, length_units units,
                             ikb_error *error) {
    const setting *gap = setting_get(keys, "gap");
    double up[3] = {0, 0, 1};
    order->reach = units.reach;
    order->gap = USUAL_GAP * units.reach;
    TRY(setting_length(&order->gap, gap, units, error));
    if (order->gap < LEAST_GAP * units.reach || order->gap > MOST_GAP * units.reach) {
        return SETTING_FAIL(gap, error, "must be from %g to %g of the reach, which is %g",
                            LEAST_GAP, MOST_GAP, units.reach);
    }
    TRY(setting_direction(up, setting_get(keys, "up"), error));
    order->up = vec3_unit(vec3_read(up));
    return IKB_OK;
}

ikb_status scene_generator_read(collision_draft *draft, ikb_error *error) {
    static const char *const names[] = {[FURNITURE_TABLE] = "table",
                                        [FURNITURE_SHELF] = "shelf",
                                        [FURNITURE_CAGE] = "cage",
                                        "self",
                                        NULL};
    const setting *keys = setting_get(draft->section, "generate");
    if (!keys) {
        return IKB_OK;
    }
    scenario *owner = draft->task->owner;
    const setting *scene;
    int kind = 0;
    TRY(setting_keys(keys, WORDS("scene", "gap", "up"), error));
    TRY(setting_require(&scene, keys, "scene", error));
    TRY(setting_choice(&kind, scene, names, error));
    if (owner->config->source != FROM_POSES && owner->config->source != FROM_SINGULAR) {
        return SETTING_FAIL(keys, error,
                            "a scene is made around each problem's known answer, so the targets "
                            "must be 'from: poses' or 'from: singular'");
    }
    scene_generator *self = TRY_NEW(&owner->memory, scene_generator, 1);
    if (!self) {
        return FAIL_MEMORY(error);
    }
    owner->collisions->generator = self;
    self->name = names[kind];
    self->has_furniture = kind <= FURNITURE_CAGE;
    TRY(read_order(&self->order, keys, draft->around.units, error));
    if (!self->has_furniture) {
        return draft->self ? IKB_OK : SETTING_FAIL(scene, error, "this needs 'self: true'");
    }
    const ikb_goal *first = ikb_task_goal(owner->task, 0);
    if (first->match == IKB_MATCH_AIM || first->relative_to >= 0) {
        return SETTING_FAIL(scene, error,
                            "a %s stands at the first goal's target, so that goal can be neither "
                            "an aim nor relative to a link",
                            self->name);
    }
    self->order.kind = (furniture_kind)kind;
    return add_places(draft, self->order.kind, keys, error);
}

bool scene_generate(problem_set *set, const scenario *from, size_t row, pose_checker *checker) {
    const scene_generator *self = from->collisions->generator;
    const double *pose =
        set->true_poses + row * (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    if (!self->has_furniture) {
        clearance_set_obstacles(checker->probe, problem_obstacles(set, from, row));
        if (!pose_is_free(checker, pose)) {
            return false;
        }
        return clearance_self_is_below(checker->probe, self->order.gap);
    }
    const ikb_target *target =
        &set->targets[row * (size_t)ikb_task_settings(from->task)->goal_count];
    furniture_order order = self->order;
    order.tool = vec3_read(target->position);
    order.forward = quat_rotate(quat_read(target->rotation),
                                vec3_unit(vec3_read(ikb_task_goal(from->task, 0)->forward)));
    random_stream random = random_start(from->seed ^ SCENE_SEED, set->first + row);
    return furniture_suits(&order) && pose_is_free(checker, pose) &&
           furniture_build(problem_obstacles(set, from, row), &order, checker->probe, &random);
}

ikb_status scene_refuse(const scenario *from, uint64_t problem, int poses, ikb_error *error) {
    const scene_generator *self = from->collisions->generator;
    error_set(error, "'%s': none of %d poses drawn for problem %" PRIu64 " is free and ",
              from->name, poses, problem);
    if (self->has_furniture) {
        error_append(error, "leaves room for a %s, with the goal's 'forward' axis %s", self->name,
                     self->order.kind == FURNITURE_TABLE ? "pointing down" : "level and outwards");
    } else {
        error_append(error, "has two parts within the gap, %g, of each other", self->order.gap);
    }
    return IKB_BAD_INPUT;
}
