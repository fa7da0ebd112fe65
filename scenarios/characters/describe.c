#include "scenarios/characters/describe.h"

#include "scenarios/characters/creature.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/formats/describe.h"
#include "solvers/core/error.h"

static void print_roles(FILE *out, const humanoid *body, const ikb_rig *rig) {
    static const char *const routes[] = {
        [ROUTE_NONE] = "missing", [ROUTE_GIVEN] = "given", [ROUTE_VRM] = "VRM map",
        [ROUTE_NAME] = "name",    [ROUTE_SHAPE] = "shape", [ROUTE_TREE] = "tree"};
    fprintf(out, "\n%-16s %-9s bone\n", "role", "found by");
    for (int role = 0; role < ROLE_COUNT; role++) {
        fprintf(out, "%-16s %-9s ", role_names[role], routes[body->routes[role]]);
        describe_name(out,
                      body->roles[role] < 0 ? "-" : ikb_rig_joint(rig, body->roles[role])->link);
        fputc('\n', out);
    }
}

static void print_direction(FILE *out, const char *label, const stage *space, vec3 on_stage) {
    double parts[3];
    vec3_write(parts, quat_rotate(space->world.rotation, on_stage));
    fputs(label, out);
    for (int axis = 0; axis < 3; axis++) {
        fprintf(out, " %g", round(parts[axis] * 1000) / 1000 + 0.0);
    }
}

/* Prints nothing for a skeleton that has no clip to show its legs, or no legs. */
static ikb_status print_legs(FILE *out, const asset *skeleton, ikb_error *error) {
    recording played;
    leg_set legs = {0};
    ikb_error reason;
    ikb_status status = recording_choose(&played, skeleton, scene_walk_name(skeleton), &reason);
    if (status == IKB_OK && recording_exists(&played)) {
        status = player_follow_positions(&played.player, played.begin, played.end, &reason);
        status = status == IKB_OK ? creature_find_legs(&legs, &played, NULL, 0, &reason) : status;
    }
    if (legs.count > 0) {
        fprintf(out, "\n%d legs", legs.count);
        print_direction(out, ", up", &played.stage, STAGE_UP);
        fputs("; the root, the knee and the foot of each:\n", out);
    }
    for (int i = 0; i < legs.count; i++) {
        const body_limb *limb = &legs.items[i].limb;
        const int joints[] = {limb->root, limb->middle, limb->end};
        for (size_t k = 0; k < COUNT_OF(joints); k++) {
            fputs("  ", out);
            describe_name(out, ikb_rig_joint(skeleton->rig, joints[k])->link);
        }
        fputc('\n', out);
    }
    player_free(&played.player);
    return status == IKB_FAILED ? FAIL_MEMORY(error) : IKB_OK;
}

ikb_status humanoid_describe(FILE *out, const asset *skeleton, ikb_error *error) {
    int roles[ROLE_COUNT];
    memset(roles, -1, sizeof roles);
    humanoid *body;
    ikb_error reason;
    if (humanoid_create(&body, skeleton, roles, &reason) == IKB_FAILED) {
        return FAIL_MEMORY(error);
    }
    if (body) {
        fprintf(out, "\nhumanoid %.4g tall", FIGURE_HEIGHT * body->stage.units_per_metre);
        print_direction(out, ", up", &body->stage, STAGE_UP);
        print_direction(out, ", forward", &body->stage, STAGE_FORWARD);
        fputs(body->stands_at_zero ? ", at rest\n"
                                   : ", in a clip, as the rest pose does not stand\n",
              out);
        print_roles(out, body, skeleton->rig);
    } else if (skeleton->animation) {
        fputs("\nhumanoid no; ", out);
        describe_name(out, reason.message);
        fputc('\n', out);
        return print_legs(out, skeleton, error);
    }
    humanoid_destroy(body);
    return IKB_OK;
}
