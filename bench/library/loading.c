/* The public calls that load rigs and scenarios. */
#include "base/warnings.h"
#include "bench/library/handles.h"
#include "scenarios/loader/rigs.h"
#include "scenarios/loader/run_options.h"
#include "solvers/core/sized.h"

struct ikbs_suite {
    scenario_list loaded;
    scenario_handle *handles;
};

static ikb_status read_options(ikbs_load_options *options, const ikbs_load_options *given,
                               ikb_error *error) {
    *options = ikbs_default_load_options();
    if (given && !sized_read(options, given, 0)) {
        return FAIL(error, IKB_BAD_INPUT, "the options must come from ikbs_default_load_options()");
    }
    for (int i = 0; i < options->tip_count; i++) {
        if (!options->tips || !options->tips[i]) {
            return FAIL(error, IKB_BAD_INPUT, "tip_count is %d, but tip %d is NULL",
                        options->tip_count, i);
        }
    }
    return IKB_OK;
}

/* A scenario refuses such a chain, but here the chain is not yet known. */
static void warn_of_distortion(const asset *loaded) {
    for (int joint = 0; joint < ikb_rig_joint_count(loaded->rig); joint++) {
        ikb_error complaint;
        if (asset_check_chain(loaded, ikb_rig_joint(loaded->rig, joint)->parent, joint,
                              &complaint) != IKB_OK) {
            warn_user("%s", complaint.message);
            return;
        }
    }
}

static ikb_status load_asset(asset **loaded, const char *source, const char *positions,
                             ikb_error *error) {
    const setting flag = {.kind = SETTING_TEXT, .text = positions, .source = "--bvh-positions"};
    asset_options options = {0};
    TRY(rig_read_bvh_positions(&options, positions ? &flag : NULL, error));
    TRY(rig_load(loaded, source, &options, error));
    warn_of_distortion(*loaded);
    return IKB_OK;
}

ikb_status ikbs_rig_load(ikb_rig **rig, double *metres_per_unit, const char *source,
                         const ikbs_load_options *options, ikb_error *error) {
    *rig = NULL;
    ikbs_load_options own;
    TRY(read_options(&own, options, error));
    if (!source) {
        return FAIL(error, IKB_BAD_INPUT, "name a rig's file, or a built-in rig");
    }
    asset *loaded;
    warning_sink before = warnings_send_to((warning_sink){own.warn, own.warn_context});
    ikb_status status = load_asset(&loaded, source, own.bvh_positions, error);
    warnings_send_to(before);
    TRY(status);
    if (metres_per_unit) {
        *metres_per_unit = loaded->metres_per_unit;
    }
    *rig = loaded->rig;
    loaded->rig = NULL;
    asset_destroy(loaded);
    return IKB_OK;
}

static scenario_overrides overrides_of(const ikbs_load_options *options) {
    return (scenario_overrides){.rig = options->rig,
                                .base = options->base,
                                .tips = {(const char **)options->tips, options->tip_count},
                                .targets = options->targets,
                                .columns = options->columns,
                                .start = options->start,
                                .tol_pos = options->tol_pos,
                                .tol_rot = options->tol_rot,
                                .count = options->count,
                                .seed = options->seed,
                                .grid = options->grid,
                                .orientations = options->orientations,
                                .clip = options->clip,
                                .bvh_positions = options->bvh_positions,
                                .retarget = options->retarget,
                                .terrain = options->terrain,
                                .terrain_size = options->terrain_size,
                                .match = options->match,
                                .offset = options->offset,
                                .starts = options->starts,
                                .track = options->track,
                                .srdf = options->srdf,
                                .self_collision = options->self_collision,
                                .spheres = options->spheres,
                                .scene = options->scene,
                                .problems = options->problems};
}

static scenario_handle handle_of(const scenario *loaded) {
    ikbs_scenario shown = {.size = sizeof shown,
                           .name = loaded->name,
                           .description = loaded->description,
                           .rig = loaded->asset->rig,
                           .metres_per_unit = loaded->asset->metres_per_unit,
                           .task = loaded->task,
                           .count = loaded->count,
                           .frames = loaded->frames,
                           .frame_time = loaded->frame_time,
                           .solvers = loaded->solvers.items,
                           .solver_count = loaded->solvers.count,
                           .starts_from_animation = scenario_starts_from_animation(loaded)};
    return (scenario_handle){shown, loaded};
}

static ikb_status fill_suite(ikbs_suite *suite, const char *source,
                             const ikbs_load_options *options, ikb_error *error) {
    scenario_overrides overrides = overrides_of(options);
    TRY(scenarios_load(&suite->loaded, source, &overrides, error));
    suite->handles = TRY_NEW(NULL, scenario_handle, suite->loaded.count);
    if (!suite->handles) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < suite->loaded.count; i++) {
        text_list *solvers = &suite->loaded.items[i]->solvers;
        for (int k = 0; k < solvers->count; k++) { /* callers are promised specs, without labels */
            solvers->items[k] = entry_spec(solvers->items[k]);
        }
        suite->handles[i] = handle_of(suite->loaded.items[i]);
    }
    return IKB_OK;
}

ikb_status ikbs_suite_load(ikbs_suite **suite, const char *source, const ikbs_load_options *options,
                           ikb_error *error) {
    *suite = NULL;
    ikbs_load_options own;
    TRY(read_options(&own, options, error));
    *suite = TRY_NEW(NULL, ikbs_suite, 1);
    warning_sink before = warnings_send_to((warning_sink){own.warn, own.warn_context});
    ikb_status status = *suite ? fill_suite(*suite, source, &own, error) : FAIL_MEMORY(error);
    warnings_send_to(before);
    if (status != IKB_OK) {
        ikbs_suite_destroy(*suite);
        *suite = NULL;
    }
    return status;
}

void ikbs_suite_destroy(ikbs_suite *suite) {
    if (suite) {
        scenario_list_free(&suite->loaded);
        free(suite->handles);
        free(suite);
    }
}

int ikbs_suite_count(const ikbs_suite *suite) {
    return suite->loaded.count;
}

const ikbs_scenario *ikbs_suite_scenario(const ikbs_suite *suite, int index) {
    return index >= 0 && index < suite->loaded.count ? &suite->handles[index].shown : NULL;
}

ikb_status ikbs_builtins_visit(builtin_visitor *visit, void *context, ikb_error *error) {
    return builtins_visit(visit, context, error);
}
