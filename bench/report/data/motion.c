#include "bench/report/data/motion.h"

#include "bench/report/format.h"

const motion_fault motion_faults[MOTION_FAULTS] = {
    {"jump_rate", "jumps", 0.001, "frames"},
    {"backward_bend_rate", "backward bends", 0.005, "limb frames"},
    {"pop_rate", "pops", 0.01, "frames"},
    {"twist_drift", "twist drift", 30, NULL}};

static ratio_sums sum_blocks(stored_tally_list blocks) {
    ratio_sums sums = {0};
    for (int i = 0; i < blocks.count; i++) {
        ratio_add(&sums, blocks.items[i].sum, blocks.items[i].weight);
    }
    return sums;
}

static double over_recording(const variant_result *result, const char *figure) {
    return store_read_recording_motion(&result->run->store, result->variant.quality_from, figure);
}

/* A block is whole clips, so blocks are independent wherever clips are. */
static motion_result read_figure(const variant_result *result, motion_column column) {
    motion_result figure = {.blocks = store_read_motion(result->run->memory, &result->run->store,
                                                        result->variant.quality_from, column.name)};
    ratio_sums sums = sum_blocks(figure.blocks);
    figure.value =
        text_ends_with(column.name, "_rate") ? share_interval(sums) : mean_interval(sums);
    if (result->scenario->whole_recording) {
        figure.value.value = over_recording(result, column.name);
    }
    if (scenario_is_recorded(result->scenario) || sums.units < 2) {
        figure.value.low = figure.value.high = NAN;
    }
    return figure;
}

void motion_read(scenario_result *scenario) {
    const motion_column_list *columns = scenario->motion_columns;
    scenario->whole_recording = scenario_is_recorded(scenario);
    for (int i = 0; i < scenario->variants.count && scenario->whole_recording; i++) {
        scenario->whole_recording = !isnan(over_recording(scenario->variants.items[i], "pop_rate"));
    }
    for (int i = 0; i < scenario->variants.count; i++) {
        variant_result *result = scenario->variants.items[i];
        result->shown_motion = NEW(result->run->memory, motion_result, columns->count);
        result->motion = NEW(result->run->memory, double, columns->count);
        for (int k = 0; k < columns->count; k++) {
            result->shown_motion[k] = read_figure(result, columns->items[k]);
            result->motion[k] = mean_interval(sum_blocks(result->shown_motion[k].blocks)).value;
        }
    }
}

static motion_result figure_of(const variant_result *result, const char *column) {
    const motion_column_list *columns = result->scenario->motion_columns;
    for (int i = 0; i < columns->count; i++) {
        if (strcmp(columns->items[i].name, column) == 0) {
            return result->shown_motion[i];
        }
    }
    return (motion_result){.value = {NAN, NAN, NAN}};
}

double motion_figure_of(const variant_result *result, const char *column) {
    return figure_of(result, column).value.value;
}

double fault_size(const variant_result *result, const motion_fault *fault) {
    return motion_figure_of(result, fault->column);
}

const char *fault_size_text(arena *memory, const motion_fault *fault, double size) {
    return fault->share_of ? formatted(memory, "%s of %s",
                                       quantity_text(memory, QUANTITY_RATE, size), fault->share_of)
                           : counted(memory, rint(size), "degree");
}

bool clearly_worse(const variant_result *result, const variant_result *other,
                   const motion_fault *fault) {
    double own = fault_size(result, fault);
    double others = fault_size(other, fault);
    return own > CLEARLY_WORSE_FACTOR * others && own > others + fault->margin;
}

double fault_p(const variant_result *result, const variant_result *other,
               const motion_fault *fault) {
    stored_tally_list own = figure_of(result, fault->column).blocks;
    stored_tally_list others = figure_of(other, fault->column).blocks;
    paired_sums sums = {0};
    for (int i = 0, k = 0; i < own.count && k < others.count;) {
        int64_t ahead = own.items[i].first - others.items[k].first;
        if (ahead == 0) {
            paired_add(&sums, own.items[i].sum - others.items[k].sum);
        }
        i += ahead <= 0;
        k += ahead >= 0;
    }
    return scenario_is_recorded(result->scenario) ? 1 : paired_p(sums);
}
