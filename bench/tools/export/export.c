#include "bench/tools/export/export.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/csv.h"
#include "base/fresh_files.h"
#include "bench/execute/judge_pool.h"
#include "bench/execute/problem_iterator.h"
#include "bench/judge/judge.h"
#include "scenarios/formats/tables.h"
#include "scenarios/loader/clips.h"
#include "scenarios/loader/tracking.h"
#include "solvers/core/error.h"

typedef struct exporting {
    const scenario *from;
    const char *folder;
    fresh_files files;
    FILE *targets, *starts, *labels, *times, *obstacles, *blends;
} exporting;

static ikb_status open_pose_table(FILE **out, exporting *self, const char *name,
                                  const char *first_columns, ikb_error *error) {
    TRY(fresh_open(out, &self->files, self->folder, name, error));
    fputs(first_columns, *out);
    poses_write_header(*out, ikb_task_rig(self->from->task));
    fputc('\n', *out);
    return IKB_OK;
}

static ikb_status export_unit(void *context, const problem_set *set, ikb_error *error) {
    exporting *self = context;
    const ikb_rig *rig = ikb_task_rig(self->from->task);
    size_t pose_size = (size_t)ikb_rig_pose_size(rig);
    TRY(problems_settle_labels(set, self->from, error));
    TRY(clips_hide_later_starts(set, self->from, error));
    if (set->obstacles) {
        export_obstacles(self->obstacles, set, self->from);
    }
    if (set->blends && !self->blends) {
        TRY(open_pose_table(&self->blends, self, "blends.csv", "problem,blend", error));
    }
    for (size_t row = 0; row < set->count; row++) {
        problem_view problem = problem_at(set, self->from, row);
        targets_write_row(self->targets, self->from->task, problem.targets);
        fprintf(self->starts, "%" PRIu64, problem.id);
        poses_write_row(self->starts, rig, problem.start);
        fputc('\n', self->starts);
        fprintf(self->labels, "%" PRIu64 ",%s", problem.id,
                reachability_name(problem.label->reach));
        csv_write_numbers(self->labels, &problem.label->least_error, 1);
        fputc('\n', self->labels);
        if (self->times) {
            fprintf(self->times, "%" PRIu64, problem.id);
            csv_write_numbers(self->times, &(double){tracking_time(self->from, problem.id)}, 1);
            fputc('\n', self->times);
        }
        if (set->blends) {
            fprintf(self->blends, "%" PRIu64, problem.id);
            csv_write_numbers(self->blends, &set->blends[row], 1);
            poses_write_row(self->blends, rig,
                            set->fk_poses ? set->fk_poses + row * pose_size : problem.start);
            fputc('\n', self->blends);
        }
    }
    return IKB_OK;
}

static ikb_status export_files(exporting *self, ikb_error *error) {
    FILE *out;
    TRY(fresh_open(&out, &self->files, self->folder, "scenario.yaml", error));
    fputs(self->from->text, out);
    TRY(fresh_open(&out, &self->files, self->folder, "task.json", error));
    TRY(export_task(out, self->from, error));
    if (urdf_can_hold(ikb_task_rig(self->from->task))) {
        TRY(fresh_open(&out, &self->files, self->folder, "rig.urdf", error));
        export_urdf(out, self->from);
    }
    TRY(fresh_open(&self->targets, &self->files, self->folder, "targets.csv", error));
    targets_write_header(self->targets, self->from->task);
    TRY(open_pose_table(&self->starts, self, "starts.csv", "problem", error));
    TRY(fresh_open(&self->labels, &self->files, self->folder, "labels.csv", error));
    fputs("problem,reachability,least_error\n", self->labels);
    if (problem_obstacle_count(self->from) > 0) {
        TRY(fresh_open(&self->obstacles, &self->files, self->folder, "obstacles.csv", error));
        export_obstacles_header(self->obstacles);
    }
    if (tracks_table(self->from)) {
        TRY(fresh_open(&self->times, &self->files, self->folder, "times.csv", error));
        fputs("problem,time\n", self->times);
    }
    return problems_visit(self->from, all_problems(self->from), export_unit, self, error);
}

ikb_status export_scenario(const char *folder, const scenario *from, ikb_error *error) {
    exporting self = {.from = from, .folder = folder};
    return fresh_finish(&self.files, export_files(&self, error), error);
}
