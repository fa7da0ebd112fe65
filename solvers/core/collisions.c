#include "solvers/core/collisions.h"

#include "solvers/core/error.h"
#include "solvers/core/link_places.h"
#include "solvers/core/sized.h"

#define LONGEST 1e15 /* any longer counts as infinite: single precision could not square it */

static bool is_size(double value) {
    return value >= 0 && value < LONGEST;
}

const char *shape_fault(const ikb_shape *shape) {
    if (shape->kind < IKB_NO_SHAPE || shape->kind > IKB_CYLINDER) {
        return "its kind is unknown";
    }
    if (shape->kind == IKB_NO_SHAPE) {
        return NULL;
    }
    vec3 position = vec3_read(shape->frame.position);
    quat rotation = quat_read(shape->frame.rotation);
    double length_squared = quat_dot(rotation, rotation);
    if (!(vec3_dot(position, position) < LONGEST * LONGEST && length_squared < LONGEST &&
          length_squared > 1 / LONGEST)) {
        return "its position is not finite, or its rotation is zero or not finite";
    }
    bool has_sizes = is_size(shape->radius) && is_size(shape->half[0]) && is_size(shape->half[1]) &&
                     is_size(shape->half[2]);
    return has_sizes ? NULL : "a size is negative or not finite";
}

static const char *copy_name(arena *memory, const char *name) {
    size_t bytes = strlen(name) + 1;
    char *copy = ARENA_NEW(memory, char, bytes);
    return copy ? memcpy(copy, name, bytes) : NULL;
}

/* Replaces `*shapes` with a copy, moved by `shift`. */
static ikb_status adopt_shapes(const ikb_shape **shapes, int count, frame shift, const char *owner,
                               arena *memory, ikb_error *error) {
    ikb_shape *copy = ARENA_NEW(memory, ikb_shape, count);
    if (!copy) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        copy[i] = (*shapes)[i];
        const char *fault = copy[i].kind == IKB_NO_SHAPE ? "it has no kind" : shape_fault(&copy[i]);
        if (fault) {
            return FAIL(error, IKB_BAD_INPUT, "shape %d of %s: %s", i, owner, fault);
        }
        frame own = frame_read(&copy[i].frame);
        own.rotation = quat_unit(own.rotation);
        frame_write(&copy[i].frame, frame_mul(shift, own));
    }
    *shapes = copy;
    return IKB_OK;
}

/* Marks the link that each part is on. */
static ikb_status read_parts(ikb_part *parts, link_place *places, const ikb_collisions *settings,
                             const ikb_rig *source, ikb_error *error) {
    int room = IKB_SHAPE_LIMIT;
    for (int i = 0; i < settings->part_count; i++) {
        ikb_part *part = &parts[i];
        *part = ikb_default_part();
        if (!sized_read(part, settings->parts, (size_t)i)) {
            return FAIL(error, IKB_BAD_INPUT, "part %d must come from ikb_default_part()", i);
        }
        if (part->joint < -1 || part->joint >= ikb_rig_joint_count(source) ||
            !is_size(fabs(part->self_margin)) || part->shape_count < 1 || !part->shapes) {
            return FAIL(error, IKB_BAD_INPUT,
                        "part %d needs a joint of the rig, a finite margin, and shapes", i);
        }
        room -= part->shape_count;
        if (room < 0) {
            return FAIL(error, IKB_BAD_INPUT, "a robot may have at most %d shapes",
                        IKB_SHAPE_LIMIT);
        }
        places[part->joint].is_wanted = true;
    }
    return IKB_OK;
}

static ikb_status adopt_parts(task_collisions *self, ikb_rig **rig, const ikb_task *task,
                              const source_rig *source, arena *scratch, ikb_error *error) {
    ikb_collisions *settings = &self->settings;
    ikb_part *parts = ARENA_NEW(&self->memory, ikb_part, settings->part_count);
    link_place *with_world = ARENA_NEW(scratch, link_place, ikb_rig_joint_count(source->rig) + 1);
    if (!parts || !with_world) {
        return FAIL_MEMORY(error);
    }
    link_place *places = with_world + 1;
    TRY(read_parts(parts, places, settings, source->rig, error));
    TRY(link_places_find(places, rig, task, source, error));
    for (ikb_part *part = parts; part < parts + settings->part_count; part++) {
        const char *link =
            part->joint < 0 ? "the world" : ikb_rig_joint(source->rig, part->joint)->link;
        const char *name = part->name ? part->name : link;
        link_place place = places[part->joint];
        part->name = copy_name(&self->memory, name);
        part->joint = place.joint;
        TRY(adopt_shapes(&part->shapes, part->shape_count, place.shift, name, &self->memory,
                         error));
    }
    settings->parts = parts;
    return IKB_OK;
}

static ikb_status adopt_obstacles(task_collisions *self, ikb_error *error) {
    ikb_collisions *settings = &self->settings;
    const char *const *given = settings->obstacle_names;
    const char **names =
        given ? ARENA_NEW(&self->memory, const char *, settings->obstacle_count) : NULL;
    for (int i = 0; names && i < settings->obstacle_count; i++) {
        names[i] = copy_name(&self->memory, given[i] ? given[i] : "");
    }
    settings->obstacle_names = names;
    return adopt_shapes(&settings->obstacles, settings->obstacle_count, FRAME_IDENTITY,
                        "the obstacles", &self->memory, error);
}

/* The nearest joint at or above `joint` that moves, or -1. Links that share it move as one. */
static int moving_joint(const ikb_task *task, int joint) {
    while (joint >= 0 && !ikb_task_joint_moves(task, joint)) {
        joint = ikb_rig_joint(ikb_task_rig(task), joint)->parent;
    }
    return joint;
}

static ikb_status list_pairs(task_collisions *self, const ikb_task *task, arena *scratch,
                             ikb_error *error) {
    ikb_collisions *settings = &self->settings;
    int count = settings->part_count;
    bool *is_disabled = ARENA_NEW(scratch, bool, count *count);
    int *movers = ARENA_NEW(scratch, int, count);
    ikb_part_pair *disabled = ARENA_NEW(&self->memory, ikb_part_pair, settings->disabled_count);
    self->pairs = ARENA_NEW(&self->memory, ikb_part_pair, settings->self ? count * count / 2 : 0);
    if (!is_disabled || !movers || !disabled || !self->pairs) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < settings->disabled_count; i++) {
        ikb_part_pair pair = disabled[i] = settings->disabled[i];
        if (pair.first < 0 || pair.first >= count || pair.second < 0 || pair.second >= count) {
            return FAIL(error, IKB_BAD_INPUT, "disabled pair %d names no part", i);
        }
        is_disabled[pair.first * count + pair.second] = true;
        is_disabled[pair.second * count + pair.first] = true;
    }
    settings->disabled = disabled;
    for (int i = 0; i < count; i++) {
        movers[i] = moving_joint(task, settings->parts[i].joint);
    }
    for (int first = 0; settings->self && first < count; first++) {
        for (int second = first + 1; second < count; second++) {
            if (movers[first] != movers[second] && !is_disabled[first * count + second]) {
                self->pairs[self->pair_count++] = (ikb_part_pair){first, second};
            }
        }
    }
    return IKB_OK;
}

static ikb_status read_settings(ikb_collisions *settings, const ikb_collisions *given,
                                ikb_error *error) {
    *settings = ikb_default_collisions();
    if (!sized_read(settings, given, 0)) {
        return FAIL(error, IKB_BAD_INPUT, "start from ikb_default_collisions()");
    }
    if (!settings->parts || settings->part_count < 1 || settings->part_count > IKB_PART_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "collisions need from 1 to %d parts", IKB_PART_LIMIT);
    }
    if (settings->obstacle_count < 0 || settings->problem_obstacles < 0 ||
        settings->obstacle_count > IKB_OBSTACLE_LIMIT - settings->problem_obstacles) {
        return FAIL(error, IKB_BAD_INPUT, "a problem may have from 0 to %d obstacles",
                    IKB_OBSTACLE_LIMIT);
    }
    if ((settings->obstacle_count > 0 && !settings->obstacles) || settings->disabled_count < 0 ||
        (settings->disabled_count > 0 && !settings->disabled)) {
        return FAIL(error, IKB_BAD_INPUT, "obstacles or disabled pairs are counted but not given");
    }
    return is_size(fabs(settings->margin)) ? IKB_OK
                                           : FAIL(error, IKB_BAD_INPUT, "the margin is not finite");
}

static ikb_status fill_collisions(task_collisions *self, ikb_rig **rig, const ikb_task *task,
                                  source_rig source, arena *scratch, ikb_error *error) {
    TRY(read_settings(&self->settings, ikb_task_settings(task)->collisions, error));
    int pose_size = ikb_rig_pose_size(source.rig);
    double *zero = ARENA_NEW(scratch, double, pose_size);
    if (!zero) {
        return FAIL_MEMORY(error);
    }
    ikb_pose_zero(zero, source.rig);
    ikb_pose_clamp(zero, source.rig);
    source.held_pose = self->settings.held_pose ? self->settings.held_pose : zero;
    self->settings.held_pose = NULL;
    for (int i = 0; i < pose_size; i++) {
        if (!isfinite(source.held_pose[i])) {
            return FAIL(error, IKB_BAD_INPUT, "value %d of the held pose is not finite", i);
        }
    }
    TRY(adopt_parts(self, rig, task, &source, scratch, error));
    TRY(adopt_obstacles(self, error));
    TRY(list_pairs(self, task, scratch, error));
    return self->memory.failed ? FAIL_MEMORY(error) : IKB_OK;
}

ikb_status collisions_create(task_collisions **out, ikb_rig **task_rig, const ikb_task *task,
                             const ikb_rig *rig, int base, ikb_error *error) {
    arena memory = {0};
    *out = ARENA_NEW(&memory, task_collisions, 1);
    if (!*out) {
        return FAIL_MEMORY(error);
    }
    (*out)->memory = memory;
    arena scratch = {0};
    ikb_status status =
        fill_collisions(*out, task_rig, task, (source_rig){rig, base}, &scratch, error);
    arena_free(scratch);
    return status;
}

void collisions_destroy(task_collisions *self) {
    if (self) {
        arena_free(self->memory);
    }
}

const ikb_part *ikb_task_part(const ikb_task *task, int part) {
    return &ikb_task_settings(task)->collisions->parts[part];
}

const ikb_part_pair *ikb_task_part_pairs(const ikb_task *task, int *count) {
    const task_collisions *self = (const task_collisions *)ikb_task_settings(task)->collisions;
    *count = self ? self->pair_count : 0;
    return self ? self->pairs : NULL;
}
