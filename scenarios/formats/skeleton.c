/* Makes a rig out of a scene's nodes.
 *
 * A link's frame is its node's scene-space transform without the scale. While that scale is
 * uniform, mirrored or not, turning the node turns all below it rigidly, so origins taken between
 * such frames describe the skeleton exactly. */
#include <stdlib.h>

#include "scenarios/formats/animation.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/forest.h"
#include "scenarios/formats/name_index.h"
#include "scenarios/formats/notices.h"
#include "scenarios/formats/rotations.h"
#include "solvers/core/error.h"
#include "solvers/core/route.h"

typedef struct node_facts {
    int depth;
    int bones_below;    /* itself included */
    int branches;       /* children with a bone at or below them */
    bool under_bone;    /* it, or an ancestor, is a bone */
    int joint;          /* in the rig, or -1 */
    int distorter;      /* the first of the non-uniform nodes that end at this one, or -1 */
    vec3 child_offsets; /* their sum, in scene space */
} node_facts;

typedef struct skeleton {
    animation *scene;
    int node_count, joint_count;
    int *parents;
    node_facts *facts;
    affine *rest;
    named *names;
    ikb_joint *joints;
    notice_list notices;
} skeleton;

static void name_place(ikb_error *error, const animation *scene, int index) {
    const scene_node *node = animation_node(scene, index);
    if (node->line > 0) {
        error_prefix(error, "%s:%ld: ", scene->path, node->line);
    } else {
        error_prefix(error, "%s: node %d: ", scene->path, index);
    }
}

#define REFUSE_NODE(error, scene, index, ...)                                                      \
    (error_set(error, __VA_ARGS__), name_place(error, scene, index), IKB_BAD_INPUT)

/* Puts `joiner` and `index` after whatever name the node has. */
static ikb_status rename_node(animation *scene, int index, const char *joiner, ikb_error *error) {
    scene_node *node = animation_node(scene, index);
    node->name = text_print(&scene->memory, "%s%s%d", node->name ? node->name : "", joiner, index);
    return arena_status(&scene->memory, error);
}

static ikb_status order_nodes(skeleton *self, ikb_error *error) {
    animation *scene = self->scene;
    for (int i = 0; i < self->node_count; i++) {
        scene_node *node = animation_node(scene, i);
        self->parents[i] = node->parent;
        if (!node->name || !*node->name) {
            TRY(rename_node(scene, i, "node_", error));
        }
    }
    int stray;
    TRY(forest_order(scene->order, &stray, self->parents, self->node_count, error));
    if (stray >= 0) {
        return REFUSE_NODE(error, scene, stray, "'%s' is its own ancestor, in a cycle",
                           animation_node(scene, stray)->name);
    }
    return IKB_OK;
}

static void count_bones(skeleton *self) {
    for (int i = self->node_count - 1; i >= 0; i--) {
        int index = self->scene->order[i];
        node_facts *facts = &self->facts[index];
        facts->bones_below += animation_node(self->scene, index)->role < NODE_OTHER;
        if (self->parents[index] >= 0 && facts->bones_below > 0) {
            self->facts[self->parents[index]].bones_below += facts->bones_below;
            self->facts[self->parents[index]].branches++;
        }
    }
}

/* The rig has the bones, whatever joins two of them, and whatever hangs from one. */
static ikb_status choose_joints(skeleton *self, ikb_error *error) {
    const node_facts above_roots = {.joint = -1, .distorter = -1};
    for (int i = 0; i < self->node_count; i++) {
        int index = self->scene->order[i];
        node_facts *facts = &self->facts[index];
        const node_facts *parent =
            self->parents[index] < 0 ? &above_roots : &self->facts[self->parents[index]];
        facts->depth = parent->depth + 1;
        if (facts->depth > BONE_DEPTH_LIMIT) {
            return REFUSE_NODE(error, self->scene, index, "nodes nest deeper than the limit of %d",
                               BONE_DEPTH_LIMIT);
        }
        facts->under_bone =
            parent->under_bone || animation_node(self->scene, index)->role < NODE_OTHER;
        facts->distorter = affine_is_uniform(self->rest[index]) ? -1
                           : parent->distorter >= 0             ? parent->distorter
                                                                : index;
        bool joins_bones = facts->branches > 1 || (facts->branches > 0 && parent->joint >= 0);
        facts->joint = facts->under_bone || joins_bones ? self->joint_count++ : -1;
        if (facts->joint >= 0) {
            self->scene->joint_nodes[facts->joint] = index;
            self->scene->distorters[facts->joint] = parent->distorter;
        }
    }
    return IKB_OK;
}

static ikb_status yield_name(skeleton *self, int index, int keeper, ikb_error *error) {
    const scene_node *node = animation_node(self->scene, index);
    if (node->role == NODE_BONE && self->scene->has_unique_bones) {
        return REFUSE_NODE(error, self->scene, index,
                           "duplicate bone '%s'; the first is on line %ld", node->name,
                           animation_node(self->scene, keeper)->line);
    }
    if (node->role <= NODE_FRAME) {
        notices_add(&self->notices, 0, node->name, "two nodes are named '%s'; adding '#%d' to one",
                    node->name, index);
    }
    return rename_node(self->scene, index, "#", error);
}

static ikb_status settle_names(skeleton *self, ikb_error *error) {
    animation *scene = self->scene;
    /* Sorting by this rank puts the best claim to each name first. */
    for (int joint = 0; joint < self->joint_count; joint++) {
        int index = scene->joint_nodes[joint];
        const scene_node *node = animation_node(scene, index);
        self->names[joint] = (named){node->name, (int)node->role * self->node_count + index};
    }
    names_sort(self->names, (size_t)self->joint_count);
    const named *keeper = self->names;
    for (const named *each = keeper + 1; each < self->names + self->joint_count; each++) {
        if (strcmp(each->name, keeper->name) != 0) {
            keeper = each;
            continue;
        }
        TRY(yield_name(self, each->index % self->node_count, keeper->index % self->node_count,
                       error));
    }
    return IKB_OK;
}

/* A bone points at the middle of its children; past a child that sits on it, at that child's. */
static void sum_child_offsets(skeleton *self) {
    for (int joint = self->joint_count - 1; joint >= 0; joint--) {
        int index = self->scene->joint_nodes[joint];
        int parent = self->parents[index];
        if (parent >= 0) {
            vec3 offset = vec3_sub(self->rest[index].origin, self->rest[parent].origin);
            offset = vec3_length(offset) > 0 ? offset : self->facts[index].child_offsets;
            self->facts[parent].child_offsets = vec3_add(self->facts[parent].child_offsets, offset);
        }
    }
}

static ikb_joint make_joint(const skeleton *self, int index) {
    const scene_node *node = animation_node(self->scene, index);
    frame link = affine_to_frame(self->rest[index]);
    frame parent = FRAME_IDENTITY;
    ikb_joint joint = ikb_default_joint();
    joint.name = node->name;
    joint.parent = self->parents[index] < 0 ? -1 : self->facts[self->parents[index]].joint;
    joint.kind = IKB_FLOATING;
    if (joint.parent >= 0) {
        parent = affine_to_frame(self->rest[self->parents[index]]);
        joint.kind = node->rigid || self->facts[index].bones_below == 0 ? IKB_FIXED : IKB_BALL;
    }
    frame_write(&joint.origin, frame_mul(frame_inverse(parent), link));
    /* A last bone carries on from its parent. */
    vec3 along = self->facts[index].child_offsets;
    along = vec3_length(along) > 0 ? along : vec3_sub(link.position, parent.position);
    if (isnormal(vec3_dot(along, along))) {
        vec3_write(joint.axis, quat_rotate(quat_inverse(link.rotation), vec3_unit(along)));
    }
    return joint;
}

static ikb_status build_rig(ikb_rig **rig, skeleton *self, ikb_error *error) {
    TRY(order_nodes(self, error));
    self->rest = animation_sample(self->scene, -1, 0);
    if (!self->rest) {
        return FAIL_MEMORY(error);
    }
    count_bones(self);
    TRY(choose_joints(self, error));
    self->scene->joint_count = self->joint_count;
    TRY(settle_names(self, error));
    sum_child_offsets(self);
    for (int joint = 0; joint < self->joint_count; joint++) {
        self->joints[joint] = make_joint(self, self->scene->joint_nodes[joint]);
    }
    ikb_status status = ikb_rig_create(rig, self->joints, self->joint_count, error);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", self->scene->path);
    }
    return status;
}

ikb_status skeleton_build(asset *self, ikb_error *error) {
    animation *scene = self->animation;
    int count = scene->nodes.count;
    if (count == 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s: the file has no nodes or bones", scene->path);
    }
    self->clips = scene->clips.items;
    self->clip_count = scene->clips.count;
    scene->order = TRY_NEW(&scene->memory, int, count);
    scene->joint_nodes = TRY_NEW(&scene->memory, int, count);
    scene->distorters = TRY_NEW(&scene->memory, int, count);
    TRY(arena_status(&scene->memory, error));
    arena scratch = {0};
    skeleton work = {.scene = scene, .node_count = count};
    work.parents = TRY_NEW(&scratch, int, count);
    work.facts = TRY_NEW(&scratch, node_facts, count);
    work.names = TRY_NEW(&scratch, named, count);
    work.joints = TRY_NEW(&scratch, ikb_joint, count);
    ikb_status status = scratch.failed ? FAIL_MEMORY(error) : build_rig(&self->rig, &work, error);
    free(work.rest);
    arena_free(scratch);
    return notices_finish(&work.notices, scene->path, status, error);
}

static ikb_status check_joint(const asset *self, int joint, ikb_error *error) {
    const char *fault = self->faults && joint >= 0 ? self->faults[joint] : NULL;
    return fault ? FAIL(error, IKB_BAD_INPUT, "%s", fault) : IKB_OK;
}

static ikb_status check_branch(const asset *self, int fork, int tip, ikb_error *error) {
    const animation *scene = self->animation;
    for (int index = tip; index != fork;) {
        const ikb_joint *joint = ikb_rig_joint(self->rig, index);
        TRY(check_joint(self, index, error));
        TRY(check_joint(self, joint->leader, error));
        int distorter = scene ? scene->distorters[index] : -1;
        if (distorter >= 0 && joint->kind != IKB_FIXED) {
            return REFUSE_NODE(error, scene, distorter,
                               "'%s' has a non-uniform scale, so the chain to '%s' would change "
                               "shape as '%s' turns; apply the scale before exporting",
                               animation_node(scene, distorter)->name,
                               ikb_rig_joint(self->rig, tip)->link, joint->link);
        }
        index = joint->parent;
    }
    return IKB_OK;
}

ikb_status asset_check_chain(const asset *self, int base, int tip, ikb_error *error) {
    int fork = route_fork(self->rig, base, tip);
    TRY(check_branch(self, fork, tip, error));
    return check_branch(self, fork, base, error);
}
