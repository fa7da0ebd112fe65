/* What the loader calls, in this order, for a scenario with a `character:` section or with
 * `targets: {from: clip}`. */
#ifndef IKBENCH_CHARACTERS_SCENE_H
#define IKBENCH_CHARACTERS_SCENE_H

#include "scenarios/loader/problems.h"

typedef struct character_scene character_scene;
struct setting;

/* Recognises the skeleton and reads `section`, which may be NULL. `clip_name` is a name or an
 * index, or NULL for the longest clip. `skeleton` must outlive the scene. */
ikb_status character_scene_create(character_scene **out, const asset *skeleton,
                                  const struct setting *section, const char *clip_name,
                                  ikb_error *error);
void character_scene_destroy(character_scene *self);

/* The joint that plays a role such as "left_hand". Gives -1 for a name that is no role, and
 * refuses a role that this skeleton lacks. */
ikb_status character_find_role(int *joint, const character_scene *self, const char *name,
                               ikb_error *error);
/* The rig's units in one metre of a 1.8 m figure, by which lengths with a unit are scaled; 0 if the
 * skeleton is no humanoid. */
double character_units_per_metre(const character_scene *self);

/* Edits a copy of the rig's joints, before the scenario's own `joints:` apply. */
void character_prepare_joints(const character_scene *self, ikb_joint *joints);
/* Sets the defaults of a goal whose tip is known, before the goal's own keys apply. */
void character_prepare_goal(const character_scene *self, ikb_goal *goal);

/* For `from: clip`, once `owner` has its final asset, task and seed. Sets `frames` and
 * `frame_time`, and rounds `count` up to whole clips. `base` is a joint of the asset's rig or -1.
 */
ikb_status character_scene_bind(character_scene *self, scenario *owner, int base, ikb_error *error);
/* For `from: clip`. Fills the starts, targets and labels that the caller has allocated for `first`
 * and `count`, and allocates the optional arrays. Safe from several threads. */
ikb_status character_problems(problem_set *set, const scenario *from, ikb_error *error);

/* The rest is for those who use the problems. */

/* NULL unless the scenario's problems come from clip instances. */
const struct binding *character_binding(const scenario *from);
/* Makes a bound scenario one clip instance, as long as the clip of its rig's file. */
ikb_status character_follow_whole_clip(scenario *owner, ikb_error *error);

#endif
