/* Plays a file's clip as poses of a rig, position keys included.
 *
 * The asset's own rig has bones of one length, joined by balls. A clip may move them too, so a
 * player has a rig of its own with the same joints: an offset that the clip keeps constant is
 * taken for the bone's, and a bone that the clip slides, or turns though it is rigid, floats. */
#ifndef IKBENCH_CHARACTERS_CLIP_PLAYER_H
#define IKBENCH_CHARACTERS_CLIP_PLAYER_H

#include "scenarios/characters/poses.h"
#include "scenarios/formats/asset.h"

/* How a clip moves a bone from its origin in the player's rig, along the parent's axes. */
typedef struct bone_travel {
    double least[3], most[3];
    bool turns;
} bone_travel;

typedef struct clip_player {
    const asset *from;
    const ikb_rig *rig;
    int clip_index;
    /* Many skeletons keep a root bone on the floor and move the hips under it. In a pose the root
     * takes that translation over, since a solver places the body by it. -1 for no hips. */
    int hips;

    /* From player_follow_positions(). */
    bool root_carries_hips;
    bone_travel *travels; /* per joint */
    ikb_rig *own_rig;     /* NULL where the asset's serves */

    /* Where the asset is another skeleton's than `rig`; otherwise NULL. */
    const struct retargeting *retargeting;
} clip_player;

/* Looks through a stretch of the clip for position keys, and changes the rig to hold them. */
ikb_status player_follow_positions(clip_player *self, double begin, double end, ikb_error *error);
void player_free(clip_player *self);

/* Threads may share a player. Out of memory gives NaN. */
void player_sample(double *pose, const clip_player *self, double seconds);
/* Moves the links above the hips, in any rigid motion of the world, to where the file has them. */
ikb_status player_put_root_back(frame *links, const clip_player *self, double seconds,
                                ikb_error *error);

#endif
