/* Tables of targets, joint values and answers. */
#ifndef IKBENCH_FORMATS_TABLES_H
#define IKBENCH_FORMATS_TABLES_H

#include <stdio.h>

#include <ikbench/ikbench.h>

typedef struct table_options {
    const char *columns;    /* names for a table without a header, comma-separated; or NULL */
    double metres_per_unit; /* of the rig, for units in headers; 0 if unknown */
    /* How many answers are expected, or 0. A row of empty cells is a failed answer where that
     * makes the count come out, and is otherwise skipped. */
    size_t problem_count;
    bool has_frames; /* the targets are tracked, and so may have the columns `time` and `clip` */
    const char *const *other_names; /* for each tip, a second name or NULL; or NULL */
} table_options;

typedef struct frame_stamp {
    double time, clip; /* 0 where the table lacks the column */
    size_t line;
} frame_stamp;

typedef struct target_table {
    size_t count;
    ikb_target *targets; /* count * tip_count */
    bool *has_rotation;  /* per tip */
    bool *has_pole;      /* per tip */
    /* With `has_frames`, one for each row; otherwise NULL. */
    struct frame_stamp *stamps;
    bool has_times, has_clips;
} target_table;

/* `options` may be NULL, here and below. On failure there is nothing to free. A tip that is NULL
 * has no columns, and its targets are left for the caller to fill. */
ikb_status targets_read(target_table *table, const char *path, const char *const *tips,
                        int tip_count, const table_options *options, ikb_error *error);
void target_table_free(target_table *table);
/* Both write a whole line. A pole is `pole.x` and so on. */
void targets_write_header(FILE *out, const ikb_task *task);
void targets_write_row(FILE *out, const ikb_task *task, const ikb_target *targets);

/* A table of joints may leave some out, which are zero. One of answers may have gaps. */
typedef enum pose_table_kind { TABLE_OF_JOINTS, TABLE_OF_STARTS, TABLE_OF_ANSWERS } pose_table_kind;

typedef struct pose_table {
    size_t count;
    double *poses;
    /* From an answers table's optional columns of these names; NULL when absent. A table of
     * starts may have the first. */
    double *problem, *iterations, *claimed, *ns;
} pose_table;

/* A table has the values and the order of the user's rig, even where a task's rig is reversed. */
ikb_status poses_read(pose_table *table, const char *path, const ikb_rig *rig, pose_table_kind kind,
                      const table_options *options, ikb_error *error);
void pose_table_free(pose_table *table);
/* Both write a comma before every cell, and no line end. */
void poses_write_header(FILE *out, const ikb_rig *rig);
void poses_write_row(FILE *out, const ikb_rig *rig, const double *pose);

#endif
