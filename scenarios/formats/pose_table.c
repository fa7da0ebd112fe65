/* Reads and writes tables of joint values and of answers. */
#include <stdlib.h>

#include "base/csv.h"
#include "scenarios/formats/joint_order.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/table_reader.h"
#include "solvers/core/error.h"
#include "solvers/core/joint.h"

/* A row's slots are a pose, and then these. */
static const char *const extra_names[] = {"problem", "iterations", "claimed", "ns"};
enum { EXTRA_COUNT = COUNT_OF(extra_names) };

typedef struct pose_reader {
    table_reader table;
    const ikb_rig *rig;
    pose_table_kind kind;
    size_t pose_size;
    double *slots;
    number_list poses, extras[EXTRA_COUNT];
    LIST(bool) empty; /* for each row: all of its cells are */
} pose_reader;

/* What follows the joint's name in the heading of one of its values; NULL for a lone value. */
static const char *value_name(const ikb_joint *joint, int value) {
    static const char *const names[] = {"x", "y", "z", "qx", "qy", "qz", "qw"};
    return joint_is_scalar(joint) ? NULL : names[(joint->kind == IKB_BALL ? 3 : 0) + value];
}

static quantity value_quantity(const ikb_joint *joint, int value) {
    if (joint->kind == IKB_SLIDER || (joint->kind == IKB_FLOATING && value < 3)) {
        return QUANTITY_LENGTH;
    }
    return joint->kind == IKB_HINGE ? QUANTITY_ANGLE : QUANTITY_PLAIN;
}

/* The slot of a joint's quaternion, or -1. */
static int quaternion_slot(const ikb_rig *rig, int joint) {
    int count = joint_value_count(ikb_rig_joint(rig, joint));
    return count >= 4 ? ikb_rig_pose_offset(rig, joint) + count - 4 : -1;
}

static void add_fields(pose_reader *reader) {
    field_set *fields = &reader->table.fields;
    for (int i = 0; i < ikb_rig_joint_count(reader->rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(reader->rig, i);
        for (int value = 0; value < joint_value_count(joint); value++) {
            fields_add(fields, joint->name, value_name(joint, value),
                       ikb_rig_pose_offset(reader->rig, i) + value, value_quantity(joint, value));
        }
    }
    int extras = reader->kind == TABLE_OF_ANSWERS ? EXTRA_COUNT : reader->kind == TABLE_OF_STARTS;
    for (int i = 0; i < extras; i++) {
        if (ikb_rig_find_joint(reader->rig, extra_names[i]) < 0) {
            fields_add(fields, extra_names[i], NULL, (int)reader->pose_size + i, QUANTITY_PLAIN);
        }
    }
}

static ikb_status check_columns(const pose_reader *reader, ikb_error *error) {
    if (reader->kind != TABLE_OF_JOINTS) {
        return table_need(&reader->table, 0, (int)reader->pose_size, error);
    }
    for (int i = 0; i < ikb_rig_joint_count(reader->rig); i++) {
        int slot = quaternion_slot(reader->rig, i);
        TRY(table_need_all_or_none(&reader->table, slot, slot < 0 ? 0 : 4, error));
    }
    table_warn_of_unread(&reader->table, "independent joint");
    return IKB_OK;
}

static ikb_status check_quaternions(const pose_reader *reader, ikb_error *error) {
    for (int i = 0; i < ikb_rig_joint_count(reader->rig); i++) {
        int slot = quaternion_slot(reader->rig, i);
        if (slot >= 0 && !quat_is_usable(quat_read(reader->slots + slot))) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s:%zu: the quaternion of '%s' is zero, or too long to normalise",
                        reader->table.path, reader->table.row_line,
                        ikb_rig_joint(reader->rig, i)->name);
        }
    }
    return IKB_OK;
}

static ikb_status keep_row(pose_reader *reader, ikb_error *error) {
    bool empty = reader->table.row.width == 0;
    bool kept = TRY_APPEND_ALL(NULL, reader->poses, reader->slots, reader->pose_size) &&
                TRY_APPEND(NULL, reader->empty, empty);
    for (int i = 0; i < EXTRA_COUNT && kept; i++) {
        int slot = (int)reader->pose_size + i;
        if (slot < reader->table.fields.slot_count && table_has(&reader->table, slot)) {
            kept = TRY_APPEND(NULL, reader->extras[i], reader->slots[slot]);
        }
    }
    return kept ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status read_rows(pose_reader *reader, ikb_error *error) {
    add_fields(reader);
    TRY(table_open(&reader->table, error));
    TRY(check_columns(reader, error));
    ikb_pose_zero(reader->slots, reader->rig);
    for (;;) {
        bool found;
        TRY(table_next_row(&reader->table, &found, error));
        if (!found) {
            return IKB_OK;
        }
        TRY(table_read_row(&reader->table, reader->slots, error));
        if (!reader->table.keeps_gaps) {
            TRY(check_quaternions(reader, error));
        }
        TRY(keep_row(reader, error));
    }
}

/* A row of empty cells is how a spreadsheet saves a gap, and how pandas saves a failed answer.
 * They are answers if that gives one for each problem, and only empty rows follow. Gives the count
 * of rows that remain. */
static size_t drop_empty_rows(pose_reader *reader) {
    const bool *empty = reader->empty.items;
    size_t count = (size_t)reader->empty.count;
    size_t expected = reader->table.options.problem_count;
    size_t filled = 0;
    size_t last_filled = 0;
    for (size_t row = 0; row < count; row++) {
        filled += !empty[row];
        last_filled = empty[row] ? last_filled : row;
    }
    bool numbered = reader->extras[0].items;
    if (!numbered && filled < expected && last_filled < expected && count >= expected) {
        return expected;
    }
    double *poses = reader->poses.items;
    for (size_t row = 0, to = 0; row < count; to += !empty[row++]) {
        memmove(poses + to * reader->pose_size, poses + row * reader->pose_size,
                reader->pose_size * sizeof *poses);
        for (int i = 0; i < EXTRA_COUNT; i++) {
            double *values = reader->extras[i].items;
            if (values) {
                values[to] = values[row];
            }
        }
    }
    return filled;
}

ikb_status poses_read(pose_table *table, const char *path, const ikb_rig *rig, pose_table_kind kind,
                      const table_options *options, ikb_error *error) {
    bool answers = kind == TABLE_OF_ANSWERS;
    pose_reader reader = {
        .table = {.path = path,
                  .options = options ? *options : (table_options){0},
                  .naming_advice = answers ? "; add a first row with the joints' names"
                                           : "; name their joints in a first row or with --columns",
                  .keeps_gaps = answers},
        .rig = rig,
        .kind = kind,
        .pose_size = (size_t)ikb_rig_pose_size(rig)};
    reader.slots = calloc(reader.pose_size + EXTRA_COUNT, sizeof *reader.slots);
    ikb_status status = reader.slots ? read_rows(&reader, error) : FAIL_MEMORY(error);
    *table = (pose_table){.count = status == IKB_OK ? drop_empty_rows(&reader) : 0,
                          .poses = reader.poses.items,
                          .problem = reader.extras[0].items,
                          .iterations = reader.extras[1].items,
                          .claimed = reader.extras[2].items,
                          .ns = reader.extras[3].items};
    for (size_t row = 0; row < table->count; row++) {
        route_convert_pose(table->poses + row * reader.pose_size, rig);
    }
    free(reader.slots);
    free(reader.empty.items);
    table_close(&reader.table);
    if (status != IKB_OK) {
        pose_table_free(table);
    }
    return status;
}

void pose_table_free(pose_table *table) {
    free(table->poses);
    free(table->problem);
    free(table->iterations);
    free(table->claimed);
    free(table->ns);
    *table = (pose_table){0};
}

void poses_write_header(FILE *out, const ikb_rig *rig) {
    joint_order order = joint_order_begin(rig);
    for (int i = joint_order_next(&order); i >= 0; i = joint_order_next(&order)) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        for (int value = 0; value < joint_value_count(joint); value++) {
            fputc(',', out);
            csv_write_name(out, joint->name, value_name(joint, value));
        }
    }
}

void poses_write_row(FILE *out, const ikb_rig *rig, const double *pose) {
    if (route_reversed_count(rig) == 0) {
        csv_write_numbers(out, pose, ikb_rig_pose_size(rig));
        return;
    }
    joint_order order = joint_order_begin(rig);
    for (int i = joint_order_next(&order); i >= 0; i = joint_order_next(&order)) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int count = joint_value_count(joint);
        double values[7] = {0};
        if (count > 0) {
            memcpy(values, pose + ikb_rig_pose_offset(rig, i), (size_t)count * sizeof *values);
            route_convert_values(values, joint);
            csv_write_numbers(out, values, count);
        }
    }
}
