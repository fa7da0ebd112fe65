/* Reads and writes tables of targets. */
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/csv.h"
#include "base/numbers.h"
#include "base/warnings.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/table_reader.h"
#include "solvers/core/error.h"
#include "solvers/core/goal.h"

/* Where each part starts among one tip's slots. */
enum { POSITION = 0, QUATERNION = 3, ANGLES = 7, POLE = 10, TIP_SLOTS = 13 };

static const char *const slot_names[TIP_SLOTS] = {
    "x", "y", "z", "qx", "qy", "qz", "qw", "roll", "pitch", "yaw", "pole.x", "pole.y", "pole.z"};

static quantity slot_quantity(int slot) {
    if (slot < QUATERNION || slot >= POLE) {
        return QUANTITY_LENGTH;
    }
    return slot < ANGLES ? QUANTITY_PLAIN : QUANTITY_ANGLE;
}

static void add_tip_fields(field_set *fields, const char *owner, int first_slot) {
    static const char *const position_words[] = {
        "p", "t", "pos.", "position.", "pose.position.", "target.pos."};
    static const char *const rotation_words[] = {"quat.", "quaternion.", "orientation.",
                                                 "pose.orientation.", "target.rot."};
    for (int slot = 0; slot < TIP_SLOTS; slot++) {
        fields_add(fields, owner, slot_names[slot], first_slot + slot, slot_quantity(slot));
    }
    for (int slot = 0; slot < ANGLES; slot++) {
        bool position = slot < QUATERNION;
        for (size_t i = 0; i < (position ? COUNT_OF(position_words) : COUNT_OF(rotation_words));
             i++) {
            char alias[32];
            (void)snprintf(alias, sizeof alias, "%s%c",
                           position ? position_words[i] : rotation_words[i], "xyzxyzw"[slot]);
            fields_add(fields, owner, alias, first_slot + slot, slot_quantity(slot));
        }
    }
}

/* A tracked table's two slots follow those of the tips. */
enum { TIME, CLIP, STAMP_SLOTS };

static void add_stamp_fields(field_set *fields, int first_slot) {
    static const char *const times[] = {"time",  "t",       "timestamp",
                                        "stamp", "seconds", "time_from_start"};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        fields_add(fields, NULL, times[i], first_slot + TIME, QUANTITY_DURATION);
    }
    fields_add(fields, NULL, "clip", first_slot + CLIP, QUANTITY_PLAIN);
}

static bool has_any_column(const table_reader *table, int tip) {
    for (int slot = 0; slot < TIP_SLOTS; slot++) {
        if (table_has(table, tip * TIP_SLOTS + slot)) {
            return true;
        }
    }
    return false;
}

/* Goals on one link have columns of the same names, and take them in turn: the next goal's begin
 * at a name that the last has already. */
static const field *field_of_next_goal(const table_reader *table, const field *first) {
    const field *chosen = NULL;
    for (int i = 0; i < table->fields.fields.count; i++) {
        const field *each = &table->fields.fields.items[i];
        if (strcmp(each->name, first->name) == 0 &&
            (!chosen || table_has(table, chosen->slot) ||
             has_any_column(table, each->slot / TIP_SLOTS))) {
            chosen = each;
        }
    }
    return chosen;
}

/* Dropping such a column would turn pose goals into position goals. */
static ikb_status refuse_unclear_rotation(const table_reader *table, ikb_error *error) {
    static const char *const unclear[] = {"q0", "q1", "q4", "w", "rx", "rot_x", "r11", "r00"};
    for (int i = 0; i < table->header.width; i++) {
        const char *name = cells_at(&table->header, i);
        const char *part = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
        for (size_t each = 0; each < COUNT_OF(unclear) && !table->columns[i].field; each++) {
            size_t length = strlen(unclear[each]);
            if (strncasecmp(part, unclear[each], length) == 0 && strchr(" ([", part[length])) {
                return FAIL(error, IKB_BAD_INPUT,
                            "%s:%zu: column '%.80s' looks like part of a rotation whose order or "
                            "convention is unknown; name the columns with --columns, as "
                            "x,y,z,qx,qy,qz,qw or x,y,z,qw,qx,qy,qz or x,y,z,roll,pitch,yaw",
                            table->path, table->header_line, name);
            }
        }
    }
    return IKB_OK;
}

static ikb_status refuse_unfed_goal(const table_reader *table, const char *const *tips, int tip,
                                    ikb_error *error) {
    for (int earlier = 0; earlier < tip && !has_any_column(table, tip); earlier++) {
        const char *name = fields_slot_name(&table->fields, tip * TIP_SLOTS);
        if (tips[earlier] &&
            strcmp(name, fields_slot_name(&table->fields, earlier * TIP_SLOTS)) == 0) {
            return FAIL(
                error, IKB_BAD_INPUT,
                "%s:%zu: goals %d and %d are on one link, and each needs columns of its own; "
                "repeat '%.80s' and the rest, in the order of the goals",
                table->path, table->header_line, earlier + 1, tip + 1, name);
        }
    }
    return IKB_OK;
}

static ikb_status check_columns(target_table *out, const table_reader *table,
                                const char *const *tips, int tip_count, ikb_error *error) {
    bool any_rotation = false;
    for (int tip = 0; tip < tip_count; tip++) {
        int first = tip * TIP_SLOTS;
        if (!tips[tip]) {
            out->has_rotation[tip] = out->has_pole[tip] = true;
            continue;
        }
        TRY(refuse_unfed_goal(table, tips, tip, error));
        TRY(table_need(table, first + POSITION, 3, error));
        TRY(table_need_all_or_none(table, first + QUATERNION, 4, error));
        TRY(table_need_all_or_none(table, first + ANGLES, 3, error));
        TRY(table_need_all_or_none(table, first + POLE, 3, error));
        out->has_rotation[tip] =
            table_has(table, first + QUATERNION) || table_has(table, first + ANGLES);
        out->has_pole[tip] = table_has(table, first + POLE);
        any_rotation = any_rotation || out->has_rotation[tip];
    }
    if (!any_rotation) {
        TRY(refuse_unclear_rotation(table, error));
    }
    table_warn_of_unread(table, "part of a target");
    return IKB_OK;
}

static ikb_status rotation_from_angles(quat *rotation, const table_reader *table,
                                       const double *slots, int first, ikb_error *error) {
    for (int slot = first + ANGLES; slot < first + POLE; slot++) {
        int column = table->slot_columns[slot];
        if (!table->columns[column].has_unit && fabs(slots[slot]) > 2.01 * PI) {
            const char *name = cells_at(&table->header, column);
            return FAIL(error, IKB_BAD_INPUT,
                        "%s:%zu: %s is %g, more than a turn in radians; name the column "
                        "'%s (deg)' or '%s (rad)', in the header or with --columns",
                        table->path, table->row_line, name, slots[slot], name, name);
        }
    }
    *rotation = quat_from_rpy(slots + first + ANGLES);
    return IKB_OK;
}

static ikb_status rotation_from_quaternion(quat *rotation, bool *warned, const table_reader *table,
                                           const double *values, ikb_error *error) {
    *rotation = quat_read(values);
    double length = sqrt(quat_dot(*rotation, *rotation));
    if (!quat_is_usable(*rotation)) {
        return FAIL(error, IKB_BAD_INPUT, "%s:%zu: a quaternion of length %g is no rotation",
                    table->path, table->row_line, length);
    }
    if (fabs(length - 1) > 0.02 && !*warned) {
        *warned = true;
        warn_user("%s:%zu: normalising a quaternion of length %g; are these the right columns?",
                  table->path, table->row_line, length);
    }
    /* One that is already a unit stays as it is, so that written targets read back exactly. */
    *rotation = fabs(length - 1) > 1e-14 ? quat_unit(*rotation) : *rotation;
    return IKB_OK;
}

static ikb_status make_target(ikb_target *target, bool *warned, const table_reader *table,
                              const double *slots, int first, ikb_error *error) {
    bool has_quaternion = table_has(table, first + QUATERNION);
    quat rotation = QUAT_IDENTITY;
    if (has_quaternion) {
        TRY(rotation_from_quaternion(&rotation, warned, table, slots + first + QUATERNION, error));
    } else if (table_has(table, first + ANGLES)) {
        TRY(rotation_from_angles(&rotation, table, slots, first, error));
    }
    vec3_write(target->position, vec3_read(slots + first + POSITION));
    quat_write(target->rotation, rotation);
    vec3_write(target->pole, vec3_read(slots + first + POLE));
    return IKB_OK;
}

static ikb_status read_targets(target_table *out, table_reader *table, double *slots,
                               const char *const *tips, int tip_count, ikb_error *error) {
    TRY(table_open(table, error));
    TRY(check_columns(out, table, tips, tip_count, error));
    LIST(ikb_target) targets = {0};
    LIST(frame_stamp) stamps = {0};
    int after_tips = tip_count * TIP_SLOTS;
    out->has_times = table->options.has_frames && table_has(table, after_tips + TIME);
    out->has_clips = table->options.has_frames && table_has(table, after_tips + CLIP);
    bool warned = false;
    for (;; out->count++) {
        bool found;
        TRY(table_next_row(table, &found, error));
        if (!found) {
            return IKB_OK;
        }
        TRY(table_read_row(table, slots, error));
        ikb_target *row = LIST_EXTEND(NULL, targets, tip_count);
        out->targets = targets.items;
        frame_stamp stamp = {slots[after_tips + TIME], slots[after_tips + CLIP], table->row_line};
        bool is_stamped = !table->options.has_frames || TRY_APPEND(NULL, stamps, stamp);
        out->stamps = stamps.items;
        if (!row || !is_stamped) {
            return FAIL_MEMORY(error);
        }
        for (int tip = 0; tip < tip_count; tip++) {
            TRY(make_target(&row[tip], &warned, table, slots, tip * TIP_SLOTS, error));
        }
    }
}

ikb_status targets_read(target_table *table, const char *path, const char *const *tips,
                        int tip_count, const table_options *options, ikb_error *error) {
    table_reader input = {
        .path = path,
        .options = options ? *options : (table_options){0},
        .choose_field = field_of_next_goal,
        .usual_columns = tip_count == 1 ? "x,y,z" : NULL,
        .naming_advice =
            tip_count == 1 ? ", and the order of a quaternion or of angles cannot be guessed; name "
                             "them with --columns, as x,y,z,qx,qy,qz,qw or x,y,z,qw,qx,qy,qz"
                           : "; name them with --columns, as TIP.x,TIP.y,TIP.z and so on"};
    if (tip_count == 1) {
        add_tip_fields(&input.fields, NULL, 0);
    }
    for (int tip = 0; tip < tip_count; tip++) {
        const char *other = input.options.other_names ? input.options.other_names[tip] : NULL;
        if (tips[tip]) {
            add_tip_fields(&input.fields, tips[tip], tip * TIP_SLOTS);
        }
        if (tips[tip] && other && strcmp(other, tips[tip]) != 0) {
            add_tip_fields(&input.fields, other, tip * TIP_SLOTS);
        }
    }
    if (input.options.has_frames) {
        add_stamp_fields(&input.fields, tip_count * TIP_SLOTS);
    }
    *table = (target_table){.has_rotation = calloc((size_t)tip_count, sizeof(bool)),
                            .has_pole = calloc((size_t)tip_count, sizeof(bool))};
    double *slots = calloc((size_t)tip_count * TIP_SLOTS + STAMP_SLOTS, sizeof *slots);
    ikb_status status = slots && table->has_rotation && table->has_pole
                            ? read_targets(table, &input, slots, tips, tip_count, error)
                            : FAIL_MEMORY(error);
    free(slots);
    table_close(&input);
    if (status != IKB_OK) {
        target_table_free(table);
    }
    return status;
}

void target_table_free(target_table *table) {
    free(table->targets);
    free(table->has_rotation);
    free(table->has_pole);
    free(table->stamps);
    *table = (target_table){0};
}

static bool goal_uses(const ikb_goal *goal, int slot) {
    if (slot >= QUATERNION && slot < ANGLES) {
        return goal_reads_rotation(goal);
    }
    return slot < QUATERNION || (slot >= POLE && goal->has_pole);
}

void targets_write_header(FILE *out, const ikb_task *task) {
    int goal_count = ikb_task_settings(task)->goal_count;
    for (int i = 0; i < goal_count; i++) {
        const ikb_goal *goal = ikb_task_goal(task, i);
        const char *tip = goal_name(task, goal);
        for (int slot = 0; slot < TIP_SLOTS; slot++) {
            if (goal_uses(goal, slot)) {
                fputs(i > 0 || slot > 0 ? "," : "", out);
                csv_write_name(out, goal_count > 1 ? tip : slot_names[slot],
                               goal_count > 1 ? slot_names[slot] : NULL);
            }
        }
    }
    fputc('\n', out);
}

void targets_write_row(FILE *out, const ikb_task *task, const ikb_target *targets) {
    for (int i = 0; i < ikb_task_settings(task)->goal_count; i++) {
        const ikb_goal *goal = ikb_task_goal(task, i);
        char number[NUMBER_TEXT_SIZE];
        fprintf(out, "%s%s", i > 0 ? "," : "", number_to_text(number, targets[i].position[0]));
        csv_write_numbers(out, targets[i].position + 1, 2);
        csv_write_numbers(out, targets[i].rotation, goal_uses(goal, QUATERNION) ? 4 : 0);
        csv_write_numbers(out, targets[i].pole, goal_uses(goal, POLE) ? 3 : 0);
    }
    fputc('\n', out);
}
