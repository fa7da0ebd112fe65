#include "scenarios/characters/capsules.h"

#include "base/memory.h"
#include "scenarios/characters/poses.h"
#include "scenarios/characters/standing.h"
#include "scenarios/collisions/shapes.h"

void capsules_wrap(capsule capsules[CAPSULE_COUNT], const humanoid *body, const frame *links) {
    const capsule missing = {.radius = -HUGE_VAL};
    landmarks at = landmarks_find(body, links);
    capsules[CAPSULE_TRUNK] = (capsule){vec3_mix(at.hips, at.shoulders, 0.1),
                                        vec3_mix(at.hips, at.shoulders, 0.85), 0.11};
    int head = body->roles[ROLE_HEAD];
    capsules[CAPSULE_HEAD] = missing;
    if (head >= 0) {
        quat turn = quat_mul(links[head].rotation, quat_inverse(body->rest[head].rotation));
        capsules[CAPSULE_HEAD] =
            (capsule){vec3_add(at.head, quat_rotate(turn, (vec3){0, 0.05, 0})),
                      vec3_add(at.head, quat_rotate(turn, (vec3){0, 0.1, 0})), 0.08};
    }
    for (int i = 0; i < LIMB_COUNT; i++) {
        const body_limb *limb = &body->limbs[i];
        if (!limb_exists(limb)) {
            capsules[FIRST_LIMB_CAPSULE + 2 * i] = capsules[FIRST_LIMB_CAPSULE + 2 * i + 1] =
                missing;
            continue;
        }
        vec3 middle = links[limb->middle].position;
        /* The top of a limb is always in the trunk. */
        vec3 top = vec3_mix(links[limb->root].position, middle, 0.5);
        capsules[FIRST_LIMB_CAPSULE + 2 * i] = (capsule){top, middle, i < LIMB_LEG ? 0.04 : 0.06};
        capsules[FIRST_LIMB_CAPSULE + 2 * i + 1] =
            (capsule){middle, links[limb->end].position, i < LIMB_LEG ? 0.03 : 0.045};
    }
}

typedef struct dressing {
    const humanoid *body;
    robot_geometry *geometry;
    int *numbers; /* of the capsule that each shape is, or is a piece of */
} dressing;

static void attach(dressing *self, int number, capsule at_rest, int joint) {
    ikb_shape shape = {.radius = at_rest.radius, .kind = IKB_CAPSULE};
    shape_span(&shape, at_rest.from, at_rest.to);
    shape = shape_moved(frame_inverse(self->body->rest[joint]), shape);
    self->numbers[self->geometry->shape_count] = number;
    self->geometry->shapes[self->geometry->shape_count++] =
        (link_shape){joint, shape_scaled(shape, self->body->stage.units_per_metre)};
}

/* From the top down, each link takes what is left of the trunk above its joint. */
static void attach_trunk(dressing *self, capsule trunk, const ikb_rig *rig) {
    const int *roles = self->body->roles;
    int hips = roles[ROLE_HIPS];
    int highest = roles[ROLE_CHEST] >= 0 ? roles[ROLE_CHEST] : hips;
    vec3 line = vec3_sub(trunk.to, trunk.from);
    double top = 1;
    for (int joint = highest; joint >= 0 && top > 0; joint = joint_parent(rig, joint)) {
        double height = vec3_dot(vec3_sub(self->body->rest[joint].position, trunk.from), line);
        double bottom = joint == hips || height <= 0 ? 0 : height / vec3_dot(line, line);
        if (bottom < top) {
            attach(self, CAPSULE_TRUNK,
                   (capsule){vec3_mix(trunk.from, trunk.to, bottom),
                             vec3_mix(trunk.from, trunk.to, top), trunk.radius},
                   joint);
            top = bottom;
        }
    }
}

static ikb_status exclude_pairs(const dressing *self, arena *memory, ikb_error *error) {
    robot_geometry *geometry = self->geometry;
    int count = geometry->shape_count;
    geometry->excluded = TRY_NEW(memory, link_pair, count * count / 2);
    TRY(arena_status(memory, error));
    for (int second = 0; second < count; second++) {
        for (int first = 0; first < second; first++) {
            if (self->numbers[first] >= capsule_rivals(self->numbers[second])) {
                geometry->excluded[geometry->excluded_count++] =
                    (link_pair){geometry->shapes[first].joint, geometry->shapes[second].joint};
            }
        }
    }
    return IKB_OK;
}

ikb_status capsules_as_geometry(asset *skeleton, const humanoid *body, ikb_error *error) {
    arena *memory = &skeleton->memory;
    int most = CAPSULE_COUNT + ikb_rig_joint_count(skeleton->rig);
    skeleton->geometry = (robot_geometry){.shapes = TRY_NEW(memory, link_shape, most)};
    dressing self = {body, &skeleton->geometry, TRY_NEW(memory, int, most)};
    TRY(arena_status(memory, error));
    capsule capsules[CAPSULE_COUNT];
    capsules_wrap(capsules, body, body->rest);
    attach_trunk(&self, capsules[CAPSULE_TRUNK], skeleton->rig);
    if (body->roles[ROLE_HEAD] >= 0) {
        attach(&self, CAPSULE_HEAD, capsules[CAPSULE_HEAD], body->roles[ROLE_HEAD]);
    }
    for (int i = 0; i < 2 * LIMB_COUNT; i++) {
        const body_limb *limb = &body->limbs[i / 2];
        if (limb_exists(limb)) {
            attach(&self, FIRST_LIMB_CAPSULE + i, capsules[FIRST_LIMB_CAPSULE + i],
                   i % 2 ? limb->middle : limb->root);
        }
    }
    skeleton->spheres.lists_pairs = true;
    return exclude_pairs(&self, memory, error);
}

void capsules_hold_rest(double *pose, const ikb_rig *rig, const asset *skeleton,
                        const humanoid *body) {
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        int own = ikb_rig_find_link(skeleton->rig, ikb_rig_joint(rig, joint)->link);
        if (own >= 0 && ikb_rig_joint(rig, joint)->kind == IKB_BALL) {
            quat_write(pose + ikb_rig_pose_offset(rig, joint),
                       pose_rotation(skeleton->rig, body->rest_pose, own));
        }
    }
}
