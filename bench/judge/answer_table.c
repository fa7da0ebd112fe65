#include "bench/judge/answer_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/warnings.h"
#include "scenarios/formats/tables.h"
#include "solvers/core/error.h"

static uint64_t problem_of(const pose_table *table, size_t row) {
    return table->problem ? (uint64_t)table->problem[row] : row;
}

static ikb_status check_numbering(const pose_table *table, const char *path, const scenario *of,
                                  ikb_error *error) {
    if (!table->problem && table->count != of->count) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s has %zu answers, but there are %" PRIu64 " problems; give the same targets "
                    "or --count as when solving, or number the rows in a column named problem",
                    path, table->count, of->count);
    }
    for (size_t row = 0; table->problem && row < table->count; row++) {
        double number = table->problem[row];
        if (!(number >= 0 && number < (double)of->count && number == floor(number))) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s: answer %zu is to problem %g, but the problems are 0 to %" PRIu64, path,
                        row, number, of->count - 1);
        }
    }
    return IKB_OK;
}

static ikb_result result_of(const pose_table *table, size_t row) {
    double iterations = table->iterations ? table->iterations[row] : 0;
    double claimed = table->claimed ? table->claimed[row] : (double)NAN;
    return (ikb_result){.iterations = (int32_t)fmin(fmax(iterations, 0), INT32_MAX),
                        .searches = 1,
                        .solved = isnan(claimed) ? -1 : claimed != 0};
}

/* The rows of a list may each repeat its time. */
static double mean_time(const pose_table *table) {
    double sum = 0;
    size_t timed = 0;
    uint64_t last = UINT64_MAX;
    for (size_t row = 0; table->ns && row < table->count; row++) {
        if (table->ns[row] >= 0 && isfinite(table->ns[row]) && problem_of(table, row) != last) {
            last = problem_of(table, row);
            sum += table->ns[row];
            timed++;
        }
    }
    return timed > 0 ? sum / (double)timed : 0;
}

/* A counting sort. `places` goes from each problem's count of answers to where its next one goes.
 */
static ikb_status arrange(answer_table *self, const pose_table *table, size_t *places,
                          uint64_t problem_count, ikb_error *error) {
    for (size_t row = 0; row < table->count; row++) {
        places[problem_of(table, row)]++;
    }
    self->count = table->count;
    for (uint64_t problem = 0; problem < problem_count; problem++) {
        self->count += places[problem] == 0;
    }
    self->problems = TRY_NEW(&self->memory, uint64_t, self->count);
    self->poses = TRY_NEW(&self->memory, double, self->count * self->pose_size);
    self->results = TRY_NEW(&self->memory, ikb_result, self->count);
    TRY(arena_status(&self->memory, error));
    size_t place = 0;
    for (uint64_t problem = 0; problem < problem_count; problem++) {
        size_t answers = places[problem];
        places[problem] = place;
        self->problems[place] = problem;
        self->results[place].solved = -1;
        for (size_t value = 0; value < self->pose_size; value++) {
            self->poses[place * self->pose_size + value] = NAN;
        }
        place += answers > 0 ? answers : 1;
    }
    for (size_t row = 0; row < table->count; row++) {
        place = places[problem_of(table, row)]++;
        self->problems[place] = problem_of(table, row);
        self->results[place] = result_of(table, row);
        memcpy(self->poses + place * self->pose_size, table->poses + row * self->pose_size,
               self->pose_size * sizeof *self->poses);
    }
    return IKB_OK;
}

ikb_status answer_table_read(answer_table *self, const char *path, const char *columns,
                             const scenario *of, ikb_error *error) {
    const ikb_rig *rig = ikb_task_rig(of->task);
    *self = (answer_table){.pose_size = (size_t)ikb_rig_pose_size(rig)};
    table_options options = {.columns = columns,
                             .metres_per_unit = of->asset->metres_per_unit,
                             .problem_count = (size_t)of->count};
    pose_table table;
    TRY(poses_read(&table, path, rig, TABLE_OF_ANSWERS, &options, error));
    ikb_status status = check_numbering(&table, path, of, error);
    if (status == IKB_OK) {
        size_t *places = calloc((size_t)of->count, sizeof *places);
        status = places ? arrange(self, &table, places, of->count, error) : FAIL_MEMORY(error);
        free(places);
    }
    if (status == IKB_OK && self->count > table.count) {
        warn_user("%s has no answer to %zu of the %" PRIu64 " problems; those count as %s", path,
                  self->count - table.count, of->count,
                  of->lists.most > 0 ? "empty lists" : "invalid");
    }
    self->ns_per_solve = mean_time(&table);
    pose_table_free(&table);
    return status;
}

void answer_table_free(answer_table *self) {
    arena_free(self->memory);
}
