/* rig.urdf: the kinematics of a task's rig, for libraries that read nothing else. */
#include <stdio.h>

#include "base/numbers.h"
#include "bench/tools/export/export.h"
#include "solvers/core/joint.h"

bool urdf_can_hold(const ikb_rig *rig) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        bool bounded = isfinite(joint->lower) && isfinite(joint->upper);
        bool free_hinge = joint->kind == IKB_HINGE && isinf(joint->lower) && isinf(joint->upper);
        bool is_inverse = joint->kind == IKB_FLOATING && joint->reversed;
        if (joint->kind == IKB_BALL || is_inverse ||
            (joint_is_scalar(joint) && !bounded && !free_hinge)) {
            return false;
        }
    }
    return true;
}

static void write_text(FILE *out, const char *before, const char *text, const char *after) {
    fprintf(out, "%s\"", before);
    for (; *text; text++) {
        fprintf(out, strchr("<>&\"\t\n\r", *text) ? "&#%d;" : "%c", *text);
    }
    fprintf(out, "\"%s", after);
}

static void write_numbers(FILE *out, const char *before, const double *values, int count,
                          const char *after) {
    fprintf(out, "%s\"", before);
    for (int i = 0; i < count; i++) {
        char text[NUMBER_TEXT_SIZE];
        fprintf(out, "%s%s", i > 0 ? " " : "", number_to_text(text, values[i] + 0.0));
    }
    fprintf(out, "\"%s", after);
}

/* Taking the yaw out first keeps the other two angles exact at gimbal lock. */
static vec3 roll_pitch_yaw(quat rotation) {
    vec3 x = quat_rotate(rotation, (vec3){1, 0, 0});
    double yaw = hypot(x.x, x.y) < 1e-14 ? 0 : atan2(x.y, x.x);
    quat rest = quat_mul(quat_about((vec3){0, 0, 1}, -yaw), rotation);
    x = quat_rotate(rest, (vec3){1, 0, 0});
    vec3 y_row = quat_rotate(quat_inverse(rest), (vec3){0, 1, 0});
    return (vec3){atan2(-y_row.z, y_row.y), atan2(-x.z, x.x), yaw};
}

static void write_joint(FILE *out, const ikb_rig *rig, const ikb_joint *joint, const char *base) {
    static const char *const types[] = {[IKB_FIXED] = "fixed",
                                        [IKB_HINGE] = "revolute",
                                        [IKB_SLIDER] = "prismatic",
                                        [IKB_FLOATING] = "floating"};
    bool continuous = joint->kind == IKB_HINGE && isinf(joint->lower);
    double angles[3];
    vec3_write(angles, roll_pitch_yaw(quat_read(joint->origin.rotation)));
    write_text(out, "  <link name=", joint->link, "/>\n");
    write_text(out, "  <joint name=", joint->name, "");
    write_text(out, " type=", continuous ? "continuous" : types[joint->kind], ">\n");
    write_text(out, "    <parent link=",
               joint->parent < 0 ? base : ikb_rig_joint(rig, joint->parent)->link, "/>\n");
    write_text(out, "    <child link=", joint->link, "/>\n");
    write_numbers(out, "    <origin xyz=", joint->origin.position, 3, "");
    write_numbers(out, " rpy=", angles, 3, "/>\n");
    if (joint_is_scalar(joint)) {
        write_numbers(out, "    <axis xyz=", joint->axis, 3, "/>\n");
    }
    /* URDF requires a velocity, and 0 is read as none. */
    double velocity = isfinite(joint->max_speed) ? joint->max_speed : 0;
    if (joint_is_scalar(joint) && !continuous) {
        write_numbers(out, "    <limit lower=", &joint->lower, 1, "");
        write_numbers(out, " upper=", &joint->upper, 1, "");
        write_numbers(out, " effort=\"1\" velocity=", &velocity, 1, "/>\n");
    } else if (continuous && velocity > 0) {
        write_numbers(out, "    <limit effort=\"1\" velocity=", &velocity, 1, "/>\n");
    }
    if (joint->leader >= 0) {
        write_text(out, "    <mimic joint=", ikb_rig_joint(rig, joint->leader)->name, "");
        write_numbers(out, " multiplier=", &joint->multiplier, 1, "");
        write_numbers(out, " offset=", &joint->offset, 1, "/>\n");
    }
    fputs("  </joint>\n", out);
}

void export_urdf(FILE *out, const scenario *from) {
    const ikb_rig *rig = ikb_task_rig(from->task);
    char base[32] = "task_base";
    for (int attempt = 2; ikb_rig_find_link(rig, base) >= 0; attempt++) {
        (void)snprintf(base, sizeof base, "task_base_%d", attempt);
    }
    write_text(out, "<?xml version=\"1.0\"?>\n<robot name=", from->name, ">\n");
    write_text(out, "  <link name=", base, "/>\n");
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        write_joint(out, rig, ikb_rig_joint(rig, i), base);
    }
    fputs("</robot>\n", out);
}
