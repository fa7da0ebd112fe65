#include "bench/tools/check/trials.h"

#include "bench/execute/split.h"
#include "scenarios/loader/problems.h"
#include "solvers/core/error.h"

enum { SEED = 7, BONE_LIMIT = 3, SCENARIO_LIMIT = 24 };

/* A straight chain along z, and one target. */
typedef struct degenerate_case {
    const char *name;
    double bones[BONE_LIMIT];
    int bone_count;
    double target[3];
    bool reachable;
    bool half_turn;   /* a pose goal, turned by exactly pi about z */
    int chain_length; /* as in ikb_goal */
} degenerate_case;

static const degenerate_case cases[] = {
    {"the start is the solution", {40, 40, 40}, 3, {0, 0, 120}, true},
    {"a target on a straight chain", {40, 40, 40}, 3, {0, 0, 100}, true},
    {"a target straight behind", {40, 40, 40}, 3, {0, 0, -100}, true},
    {"a target out of reach", {40, 40, 40}, 3, {0, 150, 0}},
    {"a target at the root", {1, 0.5}, 2, {0, 0, 0}},
    {"a target at exactly full reach", {1, 1}, 2, {0, 2, 0}, true},
    {"a zero-length bone in the middle", {1, 0, 1}, 3, {0.5, 1, 0.5}, true},
    {"a zero-length bone at the tip", {1, 1, 0}, 3, {0.5, 1, 0.5}, true},
    {"a rig scaled by 1e-4", {1e-4, 1e-4, 1e-4}, 3, {1e-4, 1e-4, 1e-4}, true},
    {"a rig scaled by 1e4", {1e4, 1e4, 1e4}, 3, {1e4, 1e4, 1e4}, true},
    {"a goal turned by half a turn", {1, 1, 1}, 3, {0, 0, 3}, true, .half_turn = true},
    {"a joint that may not move", {1, 1, 1}, 3, {0, 1, 2}, true, .chain_length = 2},
};

_Static_assert(SCENARIO_LIMIT + 2 * COUNT_OF(cases) <= TRIAL_LIMIT, "every trial has a place");

static trial *add_trial(trial_list *list, const char *name, ikb_task *task, size_t count) {
    trial *added = &list->items[list->count++];
    *added =
        (trial){.name = name, .posed = {.task = task, .count = count, .seed = SEED, .frames = 1}};
    added->set = (problem_set){
        .count = count,
        .starts = NEW(&list->memory, double, count *scenario_pose_size(&added->posed)),
        .targets = NEW(&list->memory, ikb_target, count * scenario_goal_count(&added->posed)),
        .labels = NEW(&list->memory, target_label, count)};
    return added;
}

static ikb_status add_scenario(trial_list *list, const scenario *from, ikb_error *error) {
    size_t count = from->count < TRIAL_PROBLEMS ? (size_t)from->count : TRIAL_PROBLEMS;
    size_t frames = (size_t)from->frames;
    problem_set set;
    TRY(problems_generate(&set, from, 0, (count + frames - 1) / frames * frames, error));
    trial *added = add_trial(list, from->name, from->task, count);
    memcpy(added->set.starts, set.starts, count * scenario_pose_size(from) * sizeof *set.starts);
    memcpy(added->set.targets, set.targets,
           count * scenario_goal_count(from) * sizeof *set.targets);
    if (set.obstacles) {
        size_t shapes = count * problem_obstacle_count(from);
        added->set.obstacles = memcpy(NEW(&list->memory, ikb_shape, shapes), set.obstacles,
                                      shapes * sizeof(ikb_shape));
    }
    problem_set_free(&set);
    return IKB_OK;
}

/* With hinges, the chain turns about z at its root and bends about x. */
static ikb_status build_chain(ikb_rig **rig, const degenerate_case *shape, ikb_joint_kind kind,
                              ikb_error *error) {
    static const char *const names[BONE_LIMIT + 2] = {"turn", "first", "second", "third", "tip"};
    ikb_joint joints[BONE_LIMIT + 2];
    int count = shape->bone_count + 2;
    for (int i = 0; i < count; i++) {
        bool is_tip = i == count - 1;
        joints[i] = ikb_default_joint();
        joints[i].name = names[is_tip ? BONE_LIMIT + 1 : i];
        joints[i].parent = i - 1;
        joints[i].kind = is_tip || (i == 0 && kind == IKB_BALL) ? IKB_FIXED : kind;
        joints[i].origin.position[2] = i >= 2 ? shape->bones[i - 2] : 0;
        joints[i].axis[2] = i == 0 || kind == IKB_BALL;
        joints[i].axis[0] = 1 - joints[i].axis[2];
    }
    return ikb_rig_create(rig, joints, count, error);
}

static ikb_status add_degenerate(trial_list *list, const degenerate_case *shape,
                                 ikb_joint_kind kind, ikb_error *error) {
    ikb_goal goal = ikb_default_goal();
    goal.tip = shape->bone_count + 1;
    goal.match = shape->half_turn ? IKB_MATCH_POSE : IKB_MATCH_POSITION;
    goal.chain_length = shape->chain_length;
    ikb_task_config config = ikb_default_task_config();
    config.goals = &goal;
    config.goal_count = 1;
    config.position_tolerance = 1e-3 * shape->bones[0];
    config.rotation_tolerance = 1e-3;
    ikb_rig *rig;
    TRY(build_chain(&rig, shape, kind, error));
    ikb_task *task;
    ikb_status status = ikb_task_create(&task, rig, &config, error);
    ikb_rig_destroy(rig);
    TRY(status);
    trial *added = add_trial(list, kind == IKB_BALL ? "ball joints" : "hinges", task, 1);
    added->degeneracy = shape->name;
    added->reachable = shape->reachable;
    ikb_pose_zero(added->set.starts, ikb_task_rig(task));
    memcpy(added->set.targets->position, shape->target, sizeof shape->target);
    added->set.targets->rotation[shape->half_turn ? 2 : 3] = 1;
    return IKB_OK;
}

ikb_status trials_create(trial_list *list, text_list sources, ikb_error *error) {
    static const char *usual[] = {"two-bone", "chain-10", "chain-tight",  "ur5",      "panda",
                                  "humanoid", "ur5-weld", "panda-ranges", "biped-box"};
    sources = sources.count > 0 ? sources : (text_list){usual, COUNT_OF(usual)};
    for (int i = 0; i < sources.count; i++) {
        TRY(scenarios_load(&list->scenarios, sources.items[i], &(scenario_overrides){0}, error));
    }
    if (list->scenarios.count > SCENARIO_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "check takes at most %d scenarios at once, not %d",
                    SCENARIO_LIMIT, list->scenarios.count);
    }
    for (int i = 0; i < list->scenarios.count; i++) {
        TRY(add_scenario(list, list->scenarios.items[i], error));
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TRY(add_degenerate(list, &cases[i], IKB_BALL, error));
        TRY(add_degenerate(list, &cases[i], IKB_HINGE, error));
    }
    return IKB_OK;
}

void trials_free(trial_list *list) {
    for (int i = 0; i < list->count; i++) {
        if (list->items[i].degeneracy) {
            ikb_task_destroy(list->items[i].posed.task);
        }
    }
    scenario_list_free(&list->scenarios);
    arena_free(list->memory);
}
