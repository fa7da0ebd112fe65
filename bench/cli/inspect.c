/* ikbench inspect: what ikbench makes of a rig's file. */
#include "bench/cli/inspect.h"

#include "scenarios/characters/describe.h"
#include "scenarios/formats/describe.h"
#include "scenarios/loader/whole_robot.h"
#include "solvers/core/error.h"

const flag rig_flags[] = {
    {"rig", "FILE", "a URDF, MJCF, BVH, glTF, GLB, FBX or YAML file, or a built-in rig's name"},
    {"bvh-positions", "replace|add", "whether BVH position channels replace OFFSET or add to it"},
    {0}};

ikb_status rig_from_flags(asset **out, const arguments *given, ikb_error *error) {
    static const char *const rules[] = {
        [BVH_GUESS] = "guess", [BVH_REPLACE] = "replace", [BVH_ADD] = "add"};
    const char *rule = flag_text(given, "bvh-positions");
    if (!flag_given(given, "rig")) {
        return FAIL(error, IKB_BAD_INPUT, "give a rig with --rig FILE");
    }
    for (bvh_positions each = BVH_GUESS; each <= BVH_ADD; each++) {
        if (!rule || strcmp(rule, rules[each]) == 0) {
            return rig_load(out, flag_text(given, "rig"), &(asset_options){each}, error);
        }
    }
    return FAIL(error, IKB_BAD_INPUT, "--bvh-positions is replace or add, not '%s'", rule);
}

static ikb_status describe_collisions(const asset *loaded, const arguments *given,
                                      ikb_error *error) {
    scenario_overrides model = overrides_from_flags(given);
    if (!model.srdf && !model.spheres && !model.scene && !model.self_collision) {
        geometry_describe(stdout, loaded);
        return IKB_OK;
    }
    scenario_list whole = {0};
    TRY(whole_robot_load(&whole, loaded, model, error));
    collision_model_describe(stdout, whole.items[0]);
    scenario_list_free(&whole);
    return IKB_OK;
}

static ikb_status run(const arguments *given, ikb_error *error) {
    asset *loaded;
    TRY(rig_from_flags(&loaded, given, error));
    ikb_status status = asset_describe(stdout, loaded, error);
    status = status == IKB_OK ? humanoid_describe(stdout, loaded, error) : status;
    asset_describe_clips(stdout, loaded);
    status = status == IKB_OK ? describe_collisions(loaded, given, error) : status;
    asset_destroy(loaded);
    return status;
}

static const flag collision_flags[] = {
    {"srdf", "FILE", "also show which pairs of links are checked, less those that it disables"},
    {"self-collision", NULL, "the same without an SRDF"},
    {"spheres", "FILE", "show these spheres, in place of the rig file's shapes"},
    {"scene", "FILE", "also show its obstacles"},
    {0}};

const command inspect_command = {
    .name = "inspect",
    .usage = "--rig FILE",
    .summary = "Print a rig's tree, joints, limits, clips, units, reach and collision shapes",
    .details = "The tree has the link names that --base and --tip take, and the joint names that\n"
               "head the columns of a table. A link hangs from the one above it, unless a branch\n"
               "line says otherwise. For a humanoid, a table says which bone plays each role, and\n"
               "how that was found.\n\n"
               "  ikbench inspect --rig panda.urdf",
    .flags = {rig_flags, collision_flags},
    .run = run};
