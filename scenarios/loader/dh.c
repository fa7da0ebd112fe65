/* A serial chain from a table of Denavit-Hartenberg parameters. A row takes frame i-1 to frame i:
 *
 *     standard    Rz(theta) Tz(d) Tx(a) Rx(alpha)
 *     modified    Rx(alpha) Tx(a) Rz(theta) Tz(d)
 *
 * A hinge's value adds to theta, and a slider's to d. In the standard form frame i lies beyond the
 * joint, so a fixed joint carries it. */
#include "base/numbers.h"
#include "base/warnings.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/loader/rigs.h"

enum { DH_ROW_LIMIT = 10000 };

typedef struct dh_table {
    rig_draft *draft;
    length_units units;
    int is_modified, in_degrees;
} dh_table;

/* Gives a unit to the bare numbers of an angle, or of a list of them. In radians, one of more than
 * two turns was most likely meant in degrees. */
static void settle_angles(const dh_table *table, setting *value) {
    double number;
    for (setting *item = value ? value->first : NULL; item; item = item->next) {
        settle_angles(table, item);
    }
    if (!value || !value->text || !text_to_number(&number, value->text)) {
        return;
    }
    if (table->in_degrees) {
        const char *marked = text_print(table->draft->memory, "%sdeg", value->text);
        value->text = marked ? marked : value->text;
    } else if (fabs(number) > 4 * PI) {
        ikb_error note;
        error_set(&note, "reading %s as radians; for degrees, write %sdeg or 'angles: deg'",
                  value->text, value->text);
        setting_locate(value, &note);
        warn_user("%s", note.message);
    }
}

static ikb_status add_end_frame(const dh_table *table, const char *name, setting *map,
                                ikb_error *error) {
    ikb_joint *joint = draft_add(table->draft, IKB_FIXED, name);
    setting *rotation = setting_find(map, "rotation");
    map = map && map->kind == SETTING_EMPTY ? NULL : map;
    TRY(setting_keys(map, WORDS("name", "position", "rotation"), error));
    settle_angles(table, rotation && rotation->count == 3 ? rotation : NULL);
    TRY(setting_text(&joint->name, setting_get(map, "name"), error));
    TRY(setting_point(joint->origin.position, setting_get(map, "position"), table->units, error));
    return setting_rotation(joint->origin.rotation, setting_get(map, "rotation"), error);
}

/* A turn about one axis and a shift along it, which commute. */
static frame screw(int axis, double angle, double length) {
    return (frame){vec3_scale(coordinate_axis(axis), length),
                   quat_about(coordinate_axis(axis), angle)};
}

static ikb_status read_screws(frame *about_z, frame *about_x, const dh_table *table, setting *row,
                              ikb_joint_kind kind, ikb_error *error) {
    const char *variable = kind == IKB_SLIDER ? "d" : "theta";
    const setting *offset = setting_get(row, "offset");
    if (offset && (kind == IKB_FIXED || setting_get(row, variable))) {
        return SETTING_FAIL(offset, error,
                            "it is another name for this joint's %s; give that alone", variable);
    }
    const char *theta_key = offset && kind == IKB_HINGE ? "offset" : "theta";
    const char *d_key = offset && kind == IKB_SLIDER ? "offset" : "d";
    double theta = 0;
    double d = 0;
    double alpha = 0;
    double a = 0;
    settle_angles(table, setting_find(row, theta_key));
    settle_angles(table, setting_find(row, "alpha"));
    TRY(setting_angle(&theta, setting_get(row, theta_key), error));
    TRY(setting_angle(&alpha, setting_get(row, "alpha"), error));
    TRY(setting_length(&d, setting_get(row, d_key), table->units, error));
    TRY(setting_length(&a, setting_get(row, "a"), table->units, error));
    *about_z = screw(2, theta, d);
    *about_x = screw(0, alpha, a);
    return IKB_OK;
}

static ikb_status add_row(const dh_table *table, setting *row, int number, ikb_error *error) {
    static const ikb_joint_kind kinds[] = {IKB_HINGE, IKB_SLIDER, IKB_FIXED, IKB_HINGE, IKB_SLIDER};
    rig_draft *draft = table->draft;
    int type = 0;
    frame about_z = FRAME_IDENTITY;
    frame about_x = FRAME_IDENTITY;
    TRY(setting_expect(row, SETTING_MAP, error));
    TRY(setting_keys(
        row,
        WORDS("name", "link", "type", "a", "alpha", "d", "theta", "offset", JOINT_CONTROL_KEYS),
        error));
    TRY(setting_choice(&type, setting_get(row, "type"),
                       WORDS("hinge", "slider", "fixed", "revolute", "prismatic"), error));
    TRY(read_screws(&about_z, &about_x, table, row, kinds[type], error));
    ikb_joint *joint = draft_add(draft, kinds[type], text_print(draft->memory, "joint%d", number));
    const char *link = text_print(draft->memory, "link%d", number);
    TRY(setting_text(&joint->name, setting_get(row, "name"), error));
    TRY(setting_text(&link, setting_get(row, "link"), error));
    vec3_write(joint->axis, coordinate_axis(2));
    if (table->is_modified) {
        frame_write(&joint->origin, frame_mul(about_x, about_z));
        joint->link = link;
    } else {
        frame_write(&joint->origin, about_z);
        frame_write(&draft_add(draft, IKB_FIXED, link)->origin, about_x);
        draft->implied[joint - draft->joints] = true;
    }
    if (joint->kind == IKB_HINGE) {
        settle_angles(table, setting_find(row, "limits"));
        settle_angles(table, setting_find(row, "preferred"));
    }
    return joint_read_controls(joint, row, table->units, error);
}

ikb_status dh_read(rig_draft *draft, const setting *written, length_units units, ikb_error *error) {
    dh_table table = {draft, units};
    const setting *rows;
    if (written->kind != SETTING_MAP || !setting_get(written, "convention")) {
        return SETTING_FAIL(written, error,
                            "say 'convention: standard' (theta, d, a, alpha) or 'convention: "
                            "modified' (Craig's: alpha, a, theta, d) beside the table's 'joints'; "
                            "one table is another arm under each");
    }
    TRY(setting_keys(written, WORDS("convention", "angles", "base", "tool", "joints"), error));
    TRY(setting_choice(&table.is_modified, setting_get(written, "convention"),
                       WORDS("standard", "modified"), error));
    TRY(setting_choice(&table.in_degrees, setting_get(written, "angles"), WORDS("rad", "deg"),
                       error));
    TRY(setting_require(&rows, written, "joints", error));
    TRY(setting_expect(rows, SETTING_LIST, error));
    if (rows->count < 1 || rows->count > DH_ROW_LIMIT) {
        return SETTING_FAIL(rows, error, "a table needs 1 to %d rows", DH_ROW_LIMIT);
    }
    setting *copy = setting_copy(draft->memory, written);
    size_t capacity = 2 * (size_t)rows->count + 2;
    draft->implied = TRY_NEW(draft->memory, bool, capacity);
    TRY(draft_reserve(draft, capacity, error));
    TRY(arena_status(draft->memory, error));
    TRY(add_end_frame(&table, "link0", setting_find(copy, "base"), error));
    int number = 1;
    for (setting *row = setting_find(copy, "joints")->first; row; row = row->next) {
        TRY(add_row(&table, row, number++, error));
    }
    return add_end_frame(&table, "tool", setting_find(copy, "tool"), error);
}
