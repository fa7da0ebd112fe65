/* A joint places its link at parent * origin * motion. Between the base and a link above it the
 * task needs the opposite, parent = link * inverse(motion) * inverse(origin), which is two joints:
 * one that moves, with the same name, and a fixed one that carries the parent's link. So every link
 * keeps its name and its frame, and no solver need know of this.
 *
 * The reversed joints come first, from the base up; then the others in their order; then tools. */
#include "solvers/core/task_rig.h"

#include <stdio.h>

#include "solvers/core/arena.h"
#include "solvers/core/error.h"
#include "solvers/core/route.h"

/* A leader off every chain has no effect but through its followers, and is kept as a loose joint
 * on the base. */
typedef enum joint_role { DROPPED, FORWARDS, REVERSED, LOOSE_LEADER } joint_role;

/* What becomes of a joint of the source rig, and of its link. */
typedef struct selection {
    joint_role role;
    int joint, link;    /* in the task's rig; the base's link is -1 */
    bool link_is_moved; /* to the fixed half of a reversed child */
} selection;

typedef struct rig_builder {
    arena memory;
    const ikb_rig *source;
    int base;
    selection *selected; /* [-1] is the world */
    ikb_joint *joints;
    int count, first_tool;
} rig_builder;

static int source_parent(const rig_builder *self, int joint) {
    return ikb_rig_joint(self->source, joint)->parent;
}

static void select_route(rig_builder *self, int end) {
    int fork = route_fork(self->source, self->base, end);
    for (int i = end; i != fork; i = source_parent(self, i)) {
        self->selected[i].role = FORWARDS;
    }
    for (int i = self->base; i != fork; i = source_parent(self, i)) {
        self->selected[i].role = REVERSED;
    }
}

static void select_leaders(rig_builder *self) {
    for (int i = 0; i < ikb_rig_joint_count(self->source); i++) {
        int leader = ikb_rig_joint(self->source, i)->leader;
        if (self->selected[i].role != DROPPED && leader >= 0 &&
            self->selected[leader].role == DROPPED) {
            self->selected[leader].role = LOOSE_LEADER;
        }
    }
}

/* Only tools can share a stem and a suffix. */
static bool name_is_taken(const rig_builder *self, const char *name) {
    bool taken =
        ikb_rig_find_joint(self->source, name) >= 0 || ikb_rig_find_link(self->source, name) >= 0;
    for (int i = self->first_tool; i < self->count && !taken; i++) {
        taken = strcmp(self->joints[i].name, name) == 0;
    }
    return taken;
}

/* STEM_SUFFIX, numbered if that is taken. The arena notes any want of memory. */
static const char *new_name(rig_builder *self, const char *stem, const char *suffix) {
    size_t capacity = strlen(stem) + strlen(suffix) + 16;
    char *name = ARENA_NEW(&self->memory, char, capacity);
    if (!name) {
        return stem;
    }
    (void)snprintf(name, capacity, "%s_%s", stem, suffix);
    for (int number = 2; name_is_taken(self, name); number++) {
        (void)snprintf(name, capacity, "%s_%s%d", stem, suffix, number);
    }
    return name;
}

static ikb_joint *add_fixed(rig_builder *self, const char *name, int parent, frame origin) {
    ikb_joint *added = &self->joints[self->count++];
    *added = ikb_default_joint();
    added->name = name;
    added->parent = parent;
    frame_write(&added->origin, origin);
    return added;
}

static ikb_joint *add_copy(rig_builder *self, int index, int parent) {
    self->selected[index].joint = self->count;
    ikb_joint *added = &self->joints[self->count++];
    *added = *ikb_rig_joint(self->source, index);
    added->parent = parent;
    added->source = index;
    added->reversed = self->selected[index].role == REVERSED;
    return added;
}

/* If inverse(centre) * rotation is a swing and a twist about the axis, then centre *
 * inverse(rotation) is as large a swing, and the same twist about minus the axis at the centre. */
static void reverse_motion(ikb_joint *joint) {
    vec3 axis = vec3_read(joint->axis);
    if (joint->kind == IKB_BALL) {
        axis = quat_rotate(quat_read(joint->centre), axis);
        route_convert_values(joint->centre, joint);
        route_convert_values(joint->preferred, joint);
    }
    vec3_write(joint->axis, vec3_sub((vec3){0, 0, 0}, axis));
    frame_write(&joint->origin, FRAME_IDENTITY);
}

static void add_reversed(rig_builder *self, int index) {
    const ikb_joint *given = ikb_rig_joint(self->source, index);
    ikb_joint *joint = add_copy(self, index, self->selected[index].link);
    frame back = frame_inverse(frame_read(&given->origin));
    if (given->kind == IKB_FIXED) {
        frame_write(&joint->origin, back);
    } else {
        reverse_motion(joint);
        joint->link = new_name(self, given->name, "frame");
        joint = add_fixed(self, new_name(self, given->name, "origin"), self->count - 1, back);
        joint->source = index;
        joint->reversed = true;
    }
    joint->link = given->parent < 0 ? new_name(self, given->name, "world")
                                    : ikb_rig_joint(self->source, given->parent)->link;
    self->selected[given->parent].link = self->count - 1;
    self->selected[given->parent].link_is_moved = true;
}

static void add_joints(rig_builder *self) {
    self->selected[self->base].link = -1;
    for (int i = self->base; self->selected[i].role == REVERSED; i = source_parent(self, i)) {
        add_reversed(self, i);
    }
    for (int i = 0; i < ikb_rig_joint_count(self->source); i++) {
        selection *own = &self->selected[i];
        if (own->role == FORWARDS) {
            add_copy(self, i, self->selected[source_parent(self, i)].link);
            own->link = own->joint;
        } else if (own->role == LOOSE_LEADER) {
            ikb_joint *loose = add_copy(self, i, -1);
            loose->link = own->link_is_moved ? new_name(self, loose->name, "frame") : loose->link;
        }
    }
    for (ikb_joint *joint = self->joints; joint < self->joints + self->count; joint++) {
        joint->leader = joint->leader < 0 ? -1 : self->selected[joint->leader].joint;
    }
}

static void move_goal(rig_builder *self, ikb_goal *goal) {
    frame tool = frame_read(&goal->offset);
    const char *link = ikb_rig_joint(self->source, goal->tip)->link;
    goal->tip = self->selected[goal->tip].link;
    goal->relative_to = goal->relative_to < 0 ? -1 : self->selected[goal->relative_to].link;
    frame_write(&goal->offset, FRAME_IDENTITY);
    if (vec3_length(tool.position) > 0 || vec3_length(quat_vector(tool.rotation)) > 0) {
        add_fixed(self, new_name(self, link, "tool"), goal->tip, tool);
        goal->tip = self->count - 1;
    }
}

static void remove_limits(rig_builder *self) {
    for (ikb_joint *joint = self->joints; joint < self->joints + self->count; joint++) {
        joint->lower = -HUGE_VAL;
        joint->upper = HUGE_VAL;
        joint->swing = HUGE_VAL;
    }
}

static ikb_status build(ikb_rig **out, rig_builder *self, ikb_goal *goals,
                        const ikb_task_config *config, ikb_error *error) {
    int room = ikb_rig_joint_count(self->source) + config->goal_count;
    for (int i = self->base; i >= 0; i = source_parent(self, i)) {
        room++;
    }
    selection *selected = ARENA_NEW(&self->memory, selection, room);
    self->joints = ARENA_NEW(&self->memory, ikb_joint, room);
    if (!selected || !self->joints) {
        return FAIL_MEMORY(error);
    }
    self->selected = selected + 1;
    self->first_tool = room;
    for (const ikb_goal *goal = goals; goal < goals + config->goal_count; goal++) {
        select_route(self, goal->tip);
        select_route(self, goal->relative_to < 0 ? self->base : goal->relative_to);
    }
    select_leaders(self);
    add_joints(self);
    self->first_tool = self->count;
    for (int g = 0; g < config->goal_count; g++) {
        move_goal(self, &goals[g]);
    }
    if (config->ignore_limits) {
        remove_limits(self);
    }
    return self->memory.failed ? FAIL_MEMORY(error)
                               : ikb_rig_create(out, self->joints, self->count, error);
}

ikb_status task_rig_create(ikb_rig **out, ikb_goal *goals, const ikb_rig *source,
                           const ikb_task_config *config, ikb_error *error) {
    rig_builder self = {.source = source, .base = config->base};
    ikb_status status = build(out, &self, goals, config, error);
    arena_free(self.memory);
    return status;
}
