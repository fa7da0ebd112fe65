/* What the loader calls, in this order, for a scenario with a `character:` section or with
 * `targets: {from: clip}`. */
#ifndef IKBENCH_CHARACTERS_SCENE_H
#define IKBENCH_CHARACTERS_SCENE_H

#include "scenarios/formats/asset.h"

typedef struct character_scene character_scene;
struct setting;

typedef struct scene_request {
    const struct setting *section; /* may be NULL */
    const char *clip_name;         /* a name or an index, or NULL for the longest clip */
    bool takes_motion;             /* its targets come from clips */
    bool follows_table;            /* its targets are the frames of the user's table */
    bool names_roles;              /* its goals or its base do */
} scene_request;

/* Recognises the skeleton, which must outlive the scene, and reads the section. */
ikb_status character_scene_create(character_scene **out, const asset *skeleton,
                                  scene_request wanted, ikb_error *error);
void character_scene_destroy(character_scene *self);

/* The joint that plays a role such as "left_hand". Gives -1 for a name that is no role, or
 * that means the bone of that name, and refuses a role that this skeleton lacks. */
ikb_status character_find_role(int *joint, const character_scene *self, const char *name,
                               ikb_error *error);
/* The role that a joint plays at the end of a limb or in the trunk, or NULL. `self` may be NULL. */
const char *character_role_of(const character_scene *self, int joint);
/* Whether the targets of this joint are planned steps. `self` may be NULL. */
bool character_plans_steps(const character_scene *self, int joint);
/* The rig's units in one metre of a 1.8 m figure, by which lengths with a unit are scaled; 0 if the
 * skeleton is no humanoid, and no creature whose feet are placed. */
double character_units_per_metre(const character_scene *self);
/* Gives a skeleton that is a humanoid the capsules of a body as its collision shapes, and stands it
 * at rest in `held`, a pose of `rig`. `self` is the skeleton's scene, or NULL. */
ikb_status character_add_capsules(asset *skeleton, double *held, const ikb_rig *rig,
                                  const character_scene *self, ikb_error *error);

/* The joint of the foot with this index, and how many joints of its leg may move; or -1 past the
 * last foot. There are none unless the section has `feet`. `self` may be NULL. */
int character_foot(int *chain_length, const character_scene *self, int index);
/* Makes every frame start from the animated pose. */
ikb_status character_start_from_animation(character_scene *self, ikb_error *error);

/* Edits a copy of the rig's joints, before the scenario's own `joints:` apply. */
void character_prepare_joints(const character_scene *self, ikb_joint *joints);
/* How far position keys move a joint along one of its parent's axes: the least and the most. */
void character_joint_travel(double range[2], const character_scene *self, int joint, int axis);
/* Sets the defaults of a goal whose tip is known, before the goal's own keys apply. */
void character_prepare_goal(const character_scene *self, ikb_goal *goal);

/* For `from: clip` or a table, once the task is final. `base` is a joint of the skeleton, or -1. */
ikb_status character_scene_bind(character_scene *self, const ikb_task *task, int base,
                                ikb_error *error);
/* After that, reads the section's `terrain`, if it has one, and checks that the motion is on it. */
ikb_status character_scene_lay_terrain(character_scene *self, const struct setting *section,
                                       ikb_error *error);
/* The length of every clip, if `wanted` frames are asked for. 0 asks for all of the file's clip. */
ikb_status character_clip_frames(int *frames, const character_scene *self, int wanted,
                                 ikb_error *error);

#endif
