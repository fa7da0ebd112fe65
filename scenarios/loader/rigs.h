/* Rigs from settings: a file, a built-in name, a generator, or joints written out. */
#ifndef IKBENCH_LOADER_RIGS_H
#define IKBENCH_LOADER_RIGS_H

#include "scenarios/formats/asset.h"
#include "scenarios/settings/tree.h"

/* From the value of a scenario's `rig`. */
ikb_status rig_from_setting(asset **out, arena *memory, const setting *value, ikb_error *error);
ikb_status rig_read_bvh_positions(asset_options *options, const setting *value, ikb_error *error);
bool rig_is_builtin(const char *name);

/* Joints on their way to becoming a rig. */
typedef struct rig_draft {
    arena *memory; /* holds the joints and their names */
    ikb_joint *joints;
    int count;
    bool *implied; /* as in an asset, or NULL */
} rig_draft;

/* Makes room for all the joints that will be added. */
ikb_status draft_reserve(rig_draft *draft, size_t capacity, ikb_error *error);
/* A default joint that hangs from the one before. */
ikb_joint *draft_add(rig_draft *draft, ikb_joint_kind kind, const char *name);
ikb_status draft_finish(ikb_rig **rig, const rig_draft *draft, ikb_error *error);

/* Each fills an empty draft, in metres. `options` may be NULL. */
ikb_status generate_two_bone(rig_draft *draft, const setting *options, ikb_error *error);
ikb_status generate_chain(rig_draft *draft, const setting *options, ikb_error *error);
ikb_status generate_tree(rig_draft *draft, const setting *options, ikb_error *error);
ikb_status generate_humanoid(rig_draft *draft, const setting *options, ikb_error *error);

/* Fills an empty draft from the `joints` list of a rig file. */
ikb_status joints_read(rig_draft *draft, const setting *list, length_units units, ikb_error *error);
/* The same from the map under its `dh`, a Denavit-Hartenberg table. */
ikb_status dh_read(rig_draft *draft, const setting *written, length_units units, ikb_error *error);

/* What both a rig file and a scenario can say about a joint. */
#define JOINT_CONTROL_KEYS                                                                         \
    "limits", "swing", "twist", "centre", "stiffness", "preferred", "max_speed"
ikb_status joint_read_controls(ikb_joint *joint, const setting *map, length_units units,
                               ikb_error *error);
/* [lower, upper] or `none`. */
ikb_status joint_read_range(ikb_joint *joint, const setting *range, length_units units,
                            ikb_error *error);
/* An angle, a length or a rotation, laid out as in a pose. */
ikb_status joint_read_value(double *values, const ikb_joint *joint, const setting *value,
                            length_units units, ikb_error *error);

#endif
