#include "solvers/core/link_places.h"

#include <stdio.h>

#include "solvers/core/error.h"
#include "solvers/core/joint.h"

/* Of a joint of the source rig and its link. */
typedef struct source_link {
    bool is_placed;
    int towards; /* the next link on the way to the task: its parent, or above the base its child */
    int driver;  /* the task's joint that holds its value, or -1 */
} source_link;

typedef struct placer {
    arena memory;
    const ikb_rig *source;
    link_place *places;
    source_link *links; /* [-1] is the world */
    ikb_transform *held;
    ikb_joint *joints; /* the task's, and then the followers */
    int count;
} placer;

static int source_parent(const placer *self, int link) {
    return ikb_rig_joint(self->source, link)->parent;
}

static void settle(placer *self, int link, int joint, frame shift) {
    self->links[link].is_placed = true;
    self->places[link].joint = joint;
    self->places[link].shift = shift;
}

/* A reversed joint's fixed half carries the parent's link. A leader that is off every chain is in
 * the task too, but does not stand where its link does. */
static void settle_chain(placer *self, int end) {
    for (int i = end; i >= 0; i = self->joints[i].parent) {
        const ikb_joint *joint = &self->joints[i];
        if (joint->source >= 0 && !joint->reversed) {
            settle(self, joint->source, i, FRAME_IDENTITY);
        } else if (joint->source >= 0 && joint->kind == IKB_FIXED) {
            settle(self, source_parent(self, joint->source), i, FRAME_IDENTITY);
        }
    }
}

static void survey(placer *self, const ikb_task *task, int base) {
    for (int link = 0; link < ikb_rig_joint_count(self->source); link++) {
        self->links[link] = (source_link){.towards = source_parent(self, link), .driver = -1};
    }
    for (int link = base; link >= 0; link = source_parent(self, link)) {
        self->links[source_parent(self, link)].towards = link;
    }
    for (int i = 0; i < self->count; i++) {
        if (joint_is_scalar(&self->joints[i]) && self->joints[i].leader < 0) {
            self->links[self->joints[i].source].driver = i;
        }
    }
    settle(self, base, -1, FRAME_IDENTITY);
    for (int g = 0; g < ikb_task_settings(task)->goal_count; g++) {
        settle_chain(self, ikb_task_goal(task, g)->tip);
        settle_chain(self, ikb_task_goal(task, g)->relative_to);
    }
    for (int link = -1; link < ikb_rig_joint_count(self->source); link++) {
        for (int i = link; self->places[i].is_wanted && !self->links[i].is_placed;) {
            i = self->links[i].towards;
            if (self->places[i].is_wanted) {
                break;
            }
            self->places[i].is_wanted = true;
        }
    }
}

static bool is_taken(const placer *self, const char *name) {
    bool taken = false;
    for (const ikb_joint *each = self->joints; each < self->joints + self->count; each++) {
        taken |= strcmp(each->name, name) == 0 || strcmp(each->link, name) == 0;
    }
    return taken;
}

/* The name itself, numbered if the task has it already. The arena notes any want of memory. */
static const char *free_name(placer *self, const char *stem) {
    size_t capacity = strlen(stem) + 16;
    char *name = is_taken(self, stem) ? ARENA_NEW(&self->memory, char, capacity) : NULL;
    for (int number = 2; name && (number == 2 || is_taken(self, name)); number++) {
        (void)snprintf(name, capacity, "%s_%d", stem, number);
    }
    return name ? name : stem;
}

static int add_follower(placer *self, int index, int driver, link_place on, bool reversed) {
    const ikb_joint *given = ikb_rig_joint(self->source, index);
    ikb_joint joint = ikb_default_joint();
    joint.name = free_name(self, given->name);
    joint.link = free_name(self, given->link);
    joint.parent = on.joint;
    joint.kind = given->kind;
    frame_write(&joint.origin, on.shift);
    vec3_write(joint.axis, vec3_scale(vec3_read(given->axis), reversed ? -1 : 1));
    joint.leader = driver;
    joint.multiplier = given->leader >= 0 ? given->multiplier : 1;
    joint.offset = given->leader >= 0 ? given->offset : 0;
    joint.source = index;
    self->joints[self->count] = joint;
    return self->count++;
}

static frame held_frame(const placer *self, int link) {
    return link < 0 ? FRAME_IDENTITY : frame_read(&self->held[link]);
}

/* From its neighbour towards the task, which is placed already, across the joint between them. */
static void place_link(placer *self, int link) {
    if (self->links[link].is_placed || !self->places[link].is_wanted) {
        return;
    }
    int neighbour = self->links[link].towards;
    bool reversed = neighbour > link;
    int index = reversed ? neighbour : link;
    const ikb_joint *joint = ikb_rig_joint(self->source, index);
    int driver = self->links[joint->leader >= 0 ? joint->leader : index].driver;
    link_place on = self->places[neighbour];
    frame origin = frame_read(&joint->origin);
    if (driver < 0) {
        frame step = frame_mul(frame_inverse(held_frame(self, neighbour)), held_frame(self, link));
        settle(self, link, on.joint, frame_mul(on.shift, step));
    } else if (reversed) {
        settle(self, link, add_follower(self, index, driver, on, true), frame_inverse(origin));
    } else {
        on.shift = frame_mul(on.shift, origin);
        settle(self, link, add_follower(self, index, driver, on, false), FRAME_IDENTITY);
    }
}

static ikb_status place_links(placer *self, ikb_rig **rig, const ikb_task *task,
                              const source_rig *source, ikb_error *error) {
    int links = ikb_rig_joint_count(source->rig);
    source_link *with_world = ARENA_NEW(&self->memory, source_link, links + 1);
    self->held = ARENA_NEW(&self->memory, ikb_transform, links);
    self->joints = ARENA_NEW(&self->memory, ikb_joint, ikb_rig_joint_count(*rig) + links);
    if (!with_world || !self->held || !self->joints) {
        return FAIL_MEMORY(error);
    }
    self->links = with_world + 1;
    for (; self->count < ikb_rig_joint_count(*rig); self->count++) {
        self->joints[self->count] = *ikb_rig_joint(*rig, self->count);
    }
    ikb_forward_kinematics(self->held, source->rig, source->held_pose);
    survey(self, task, source->base);
    for (int link = source->base; link >= 0; link = source_parent(self, link)) {
        place_link(self, source_parent(self, link));
    }
    for (int link = 0; link < links; link++) {
        place_link(self, link);
    }
    if (self->memory.failed) {
        return FAIL_MEMORY(error);
    }
    if (self->count > ikb_rig_joint_count(*rig)) {
        ikb_rig *longer;
        TRY(ikb_rig_create(&longer, self->joints, self->count, error));
        ikb_rig_destroy(*rig);
        *rig = longer;
    }
    return IKB_OK;
}

ikb_status link_places_find(link_place *places, ikb_rig **rig, const ikb_task *task,
                            const source_rig *source, ikb_error *error) {
    placer self = {.source = source->rig, .places = places};
    ikb_status status = place_links(&self, rig, task, source, error);
    arena_free(self.memory);
    return status;
}
