/* Validates and stores a rig. */
#include <stdlib.h>

#include "solvers/core/error.h"
#include "solvers/core/joint.h"
#include "solvers/core/ranges.h"
#include "solvers/core/sized.h"

typedef struct named_joint {
    const char *name;
    int joint;
} named_joint;

struct ikb_rig {
    int count;
    int pose_size, freedom_count;
    ikb_joint *joints;
    int *pose_offsets, *freedom_offsets;
    joint_range *ranges;
    named_joint *by_name; /* sorted; they own the strings */
    named_joint *by_link;
};

static bool all_finite(const double *values, int count) {
    for (int i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return false;
        }
    }
    return true;
}

static bool normalise(double *values, int count) {
    double squared = 0;
    for (int i = 0; i < count; i++) {
        squared += values[i] * values[i];
    }
    if (!(squared > 0) || !isfinite(squared)) {
        return false;
    }
    /* Leave a unit vector exactly as it is, so that copying a rig changes nothing. */
    for (int i = 0; i < count && fabs(squared - 1) > 1e-15; i++) {
        values[i] /= sqrt(squared);
    }
    return true;
}

static const char *limit_fault(const ikb_joint *joint) {
    if (isnan(joint->lower) || isnan(joint->upper) || joint->lower == HUGE_VAL ||
        joint->upper == -HUGE_VAL) {
        return "a limit is not a usable number";
    }
    if (joint->lower > joint->upper) {
        return "its lower limit is above its upper limit";
    }
    if (joint->kind == IKB_BALL && !joint_turns_fully(joint) &&
        (joint->lower < -PI || joint->upper > PI)) {
        return "its twist range must lie within half a turn either way; move its centre instead";
    }
    if (!(joint->max_speed > 0)) {
        return "its greatest speed is not above zero";
    }
    return joint->swing >= 0 ? NULL : "its swing cone is negative or not a number";
}

/* Normalises the joint's axis and rotations. Gives what is wrong with it, or NULL. */
static const char *joint_fault(ikb_joint *joint, int index) {
    if (joint->parent < -1 || joint->parent >= index) {
        return "its parent must be an earlier joint";
    }
    if ((unsigned)joint->kind > IKB_FLOATING) {
        return "its kind is unknown";
    }
    if (!all_finite(joint->origin.position, 3) || !normalise(joint->origin.rotation, 4)) {
        return "its origin is not a finite position and rotation";
    }
    if (!normalise(joint->axis, 3) && (joint_is_scalar(joint) || joint->kind == IKB_BALL)) {
        return "its axis is zero or not finite";
    }
    if (!normalise(joint->centre, 4)) {
        return "the centre of its cone is not a rotation";
    }
    if (!(joint->stiffness >= 0 && joint->stiffness <= 1)) {
        return "its stiffness is not between 0 and 1";
    }
    if (joint->has_preferred && !(joint->kind == IKB_BALL ? normalise(joint->preferred, 4)
                                                          : isfinite(joint->preferred[0]))) {
        return "its preferred value is not finite";
    }
    return limit_fault(joint);
}

/* Points a mimic joint straight at the independent joint that it follows in the end. */
static const char *resolve_leader(ikb_rig *rig, ikb_joint *joint) {
    enum { LONGEST_MIMIC_CHAIN = 64 };
    for (int hops = 0; joint->leader != -1; hops++) {
        if (joint->leader < 0 || joint->leader >= rig->count) {
            return "it mimics a joint that does not exist";
        }
        const ikb_joint *leader = &rig->joints[joint->leader];
        if (!joint_is_scalar(joint) || !joint_is_scalar(leader)) {
            return "only hinges and sliders can mimic or be mimicked";
        }
        if (!isfinite(joint->multiplier) || !isfinite(joint->offset)) {
            return "its mimic multiplier or offset is not finite";
        }
        if (leader->leader == -1) {
            break;
        }
        if (leader == joint || hops == LONGEST_MIMIC_CHAIN) {
            return "it is in a cycle of mimic joints";
        }
        joint->offset += joint->multiplier * leader->offset;
        joint->multiplier *= leader->multiplier;
        joint->leader = leader->leader;
    }
    return NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named_joint *)a)->name, ((const named_joint *)b)->name);
}

static ikb_status sort_names(named_joint *names, int count, const char *what, ikb_error *error) {
    qsort(names, (size_t)count, sizeof *names, compare_names);
    for (int i = 1; i < count; i++) {
        if (compare_names(&names[i - 1], &names[i]) == 0) {
            return FAIL(error, IKB_BAD_INPUT, "two %s are named '%s'", what, names[i].name);
        }
    }
    return IKB_OK;
}

static ikb_status copy_joint(ikb_rig *rig, const ikb_joint *joints, int index, ikb_error *error) {
    ikb_joint *joint = &rig->joints[index];
    *joint = ikb_default_joint();
    if (!sized_read(joint, joints, (size_t)index)) {
        return FAIL(error, IKB_BAD_INPUT, "joints must come from ikb_default_joint()");
    }
    if (!joint->name || !joint->name[0]) {
        return FAIL(error, IKB_BAD_INPUT, "joint %d has no name", index);
    }
    joint->link = strdup(joint->link ? joint->link : joint->name);
    joint->name = strdup(joint->name);
    rig->by_name[index] = (named_joint){joint->name, index};
    rig->by_link[index] = (named_joint){joint->link, index};
    return joint->name && joint->link ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status fill_rig(ikb_rig *rig, const ikb_joint *joints, int count, ikb_error *error) {
    rig->joints = calloc((size_t)count, sizeof *rig->joints);
    rig->pose_offsets = calloc((size_t)count, sizeof *rig->pose_offsets);
    rig->freedom_offsets = calloc((size_t)count, sizeof *rig->freedom_offsets);
    rig->by_name = calloc((size_t)count, sizeof *rig->by_name);
    rig->by_link = calloc((size_t)count, sizeof *rig->by_link);
    if (!rig->joints || !rig->pose_offsets || !rig->freedom_offsets || !rig->by_name ||
        !rig->by_link) {
        return FAIL_MEMORY(error);
    }
    rig->count = count;
    for (int i = 0; i < count; i++) {
        TRY(copy_joint(rig, joints, i, error));
    }
    for (int i = 0; i < count; i++) {
        ikb_joint *joint = &rig->joints[i];
        const char *fault = joint_fault(joint, i);
        fault = fault ? fault : resolve_leader(rig, joint);
        if (fault) {
            return FAIL(error, IKB_BAD_INPUT, "joint '%s': %s", joint->name, fault);
        }
        rig->pose_offsets[i] = joint_value_count(joint) > 0 ? rig->pose_size : -1;
        rig->pose_size += joint_value_count(joint);
        rig->freedom_offsets[i] = joint_freedom_count(joint) > 0 ? rig->freedom_count : -1;
        rig->freedom_count += joint_freedom_count(joint);
    }
    rig->ranges = ranges_find(rig->joints, count);
    if (!rig->ranges) {
        return FAIL_MEMORY(error);
    }
    TRY(sort_names(rig->by_name, count, "joints", error));
    return sort_names(rig->by_link, count, "links", error);
}

ikb_status ikb_rig_create(ikb_rig **rig, const ikb_joint *joints, int count, ikb_error *error) {
    *rig = NULL;
    if (!joints || count < 1 || count > RIG_JOINT_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "a rig needs 1 to %d joints, not %d", RIG_JOINT_LIMIT,
                    count);
    }
    ikb_rig *made = calloc(1, sizeof *made);
    ikb_status status = made ? fill_rig(made, joints, count, error) : FAIL_MEMORY(error);
    if (status != IKB_OK) {
        ikb_rig_destroy(made);
        return status;
    }
    *rig = made;
    return IKB_OK;
}

void ikb_rig_destroy(ikb_rig *rig) {
    if (!rig) {
        return;
    }
    for (int i = 0; i < rig->count; i++) {
        free((char *)rig->by_name[i].name);
        free((char *)rig->by_link[i].name);
    }
    free(rig->joints);
    free(rig->pose_offsets);
    free(rig->freedom_offsets);
    free(rig->ranges);
    free(rig->by_name);
    free(rig->by_link);
    free(rig);
}

static int find_name(const named_joint *names, int count, const char *name) {
    named_joint key = {name, -1};
    const named_joint *found = bsearch(&key, names, (size_t)count, sizeof key, compare_names);
    return found ? found->joint : -1;
}

int ikb_rig_find_joint(const ikb_rig *rig, const char *name) {
    return find_name(rig->by_name, rig->count, name);
}

int ikb_rig_find_link(const ikb_rig *rig, const char *name) {
    return find_name(rig->by_link, rig->count, name);
}

int ikb_rig_joint_count(const ikb_rig *rig) {
    return rig->count;
}

const ikb_joint *ikb_rig_joint(const ikb_rig *rig, int joint) {
    return &rig->joints[joint];
}

int ikb_rig_pose_size(const ikb_rig *rig) {
    return rig->pose_size;
}

int ikb_rig_pose_offset(const ikb_rig *rig, int joint) {
    return rig->pose_offsets[joint];
}

void ikb_rig_sampling_range(double *lower, double *upper, const ikb_rig *rig, int joint) {
    *lower = rig->ranges[joint].lower;
    *upper = rig->ranges[joint].upper;
}

int ikb_rig_freedom_count(const ikb_rig *rig) {
    return rig->freedom_count;
}

int ikb_rig_freedom_offset(const ikb_rig *rig, int joint) {
    return rig->freedom_offsets[joint];
}
