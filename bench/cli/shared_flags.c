/* The flags that several commands take. */
#include "bench/cli/command.h"
#include "solvers/core/error.h"

const flag task_flags[] = {
    {"rig", "FILE", "a URDF, MJCF, BVH, glTF, GLB, FBX or YAML file, or a built-in rig's name"},
    {"base", "LINK", "the link that is held still, and whose frame the targets are in"},
    {"tip", "LINK...", "the link of each goal", .repeats = true, .greedy = true},
    {"match", "KIND", "what the tips must meet: position, pose, orientation, axis or aim"},
    {"offset", "X,Y,Z[,QX,QY,QZ,QW]", "a tool's frame on each tip"},
    {"targets", "FILE", "a table of x,y,z[,qx,qy,qz,qw]; with several tips, TIP.x and so on"},
    {"columns", "LIST", "the names of the columns of a targets table that has no header"},
    {"start", "rest|mid|random|animation", "the pose that each problem starts from"},
    {"starts", "FILE", "a table of joint values: a start for each row, or for each clip"},
    {"track", NULL, "the targets' rows are frames, and each starts from the answer before"},
    {"tol-pos", "LENGTH", "position tolerance, in the rig's units or with mm, cm or m"},
    {"tol-rot", "ANGLE", "rotation tolerance, in radians or with deg"},
    {"srdf", "FILE", "turns self-collision on, less the pairs that it disables"},
    {"self-collision", NULL, "turns it on without an SRDF, working out which pairs to leave out"},
    {"spheres", "FILE", "the robot's collision spheres, in place of its rig file's shapes"},
    {"scene", "FILE", "obstacles, as a MoveIt planning scene or in ikbench's own YAML"},
    {"problems", "DIR", "MotionBenchMaker's scenes and requests below a folder"},
    {"clip", "NAME|INDEX", "the clip of the rig's file that character scenarios follow"},
    {"retarget", "FILE", "follow a clip of another humanoid's file, which --clip then chooses"},
    {"terrain", "FILE", "the ground under a character: a mesh, or a PNG or raw height map"},
    {"terrain-size", "WIDTH,DEPTH,HEIGHT", "of a height map, such as 20m,20m,2m"},
    {"bvh-positions", "replace|add", "whether BVH position channels replace OFFSET or add to it"},
    {0}};

const flag how_flags[] = {
    {"solver", "[LABEL=]NAME[:key=value,...]", "a solver to use; see 'ikbench list solvers'",
     .repeats = true},
    {"isa", "LIST", "instruction sets, or best; see 'ikbench list isas'"},
    {"precision", "LIST", "f32, f64 or both"},
    {"threads", "LIST", "thread counts"},
    {"plugin", "FILE", "load further solvers: a .so, a .py or a peer's name", .repeats = true},
    {0}};

const flag sample_flags[] = {
    {"count", "N", "problems in each scenario"},
    {"seed", "N", "the seed of the problems and of restarts"},
    {"grid", "STEP", "a reach map: targets on a grid with this step, such as 5cm"},
    {"orientations", "N", "well-spread orientations in each cell of the grid (32)"},
    {0}};

scenario_overrides overrides_from_flags(const arguments *given) {
    return (scenario_overrides){.rig = flag_text(given, "rig"),
                                .base = flag_text(given, "base"),
                                .targets = flag_text(given, "targets"),
                                .columns = flag_text(given, "columns"),
                                .start = flag_text(given, "start"),
                                .tol_pos = flag_text(given, "tol-pos"),
                                .tol_rot = flag_text(given, "tol-rot"),
                                .clip = flag_text(given, "clip"),
                                .retarget = flag_text(given, "retarget"),
                                .terrain = flag_text(given, "terrain"),
                                .terrain_size = flag_text(given, "terrain-size"),
                                .bvh_positions = flag_text(given, "bvh-positions"),
                                .count = flag_text(given, "count"),
                                .seed = flag_text(given, "seed"),
                                .grid = flag_text(given, "grid"),
                                .orientations = flag_text(given, "orientations"),
                                .match = flag_text(given, "match"),
                                .offset = flag_text(given, "offset"),
                                .starts = flag_text(given, "starts"),
                                .track = flag_given(given, "track"),
                                .srdf = flag_text(given, "srdf"),
                                .self_collision = flag_given(given, "self-collision"),
                                .spheres = flag_text(given, "spheres"),
                                .scene = flag_text(given, "scene"),
                                .problems = flag_text(given, "problems"),
                                .isas = flag_text(given, "isa"),
                                .precisions = flag_text(given, "precision"),
                                .threads = flag_text(given, "threads"),
                                .tips = flag_values(given, "tip"),
                                .solvers = flag_values(given, "solver")};
}

ikb_status scenario_from_flags(scenario **out, const arguments *given, ikb_error *error) {
    *out = NULL;
    text_list operands = arguments_operands(given);
    const char *source = operands.count > 0 ? operands.items[0] : NULL;
    scenario_overrides overrides = overrides_from_flags(given);
    if (!source && !overrides.rig) {
        return FAIL(error, IKB_BAD_INPUT, "give a scenario, or --rig FILE and --tip LINK");
    }
    scenario_list list = {0};
    ikb_status status = scenarios_load(&list, source, &overrides, error);
    if (status == IKB_OK && list.count != 1) {
        status = FAIL(error, IKB_BAD_INPUT, "'%s' holds %d scenarios; name one",
                      source ? source : "", list.count);
        for (int i = 0; i < list.count; i++) {
            error_append(error, "%s%s", i == 0 ? ": " : ", ", list.items[i]->name);
        }
    }
    if (status == IKB_OK) {
        *out = list.items[--list.count];
    }
    scenario_list_free(&list);
    return status;
}

ikb_status plugins_from_flags(plugin_set *set, const arguments *given, ikb_error *error) {
    text_list paths = flag_values(given, "plugin");
    for (int i = 0; i < paths.count; i++) {
        TRY(plugins_load(set, paths.items[i], error));
    }
    return IKB_OK;
}
