/* What a scenario's `character:` section asks for. Lengths are on the stage, and an `at` is a share
 * of the clip, from 0 to 1. */
#ifndef IKBENCH_CHARACTERS_OPTIONS_H
#define IKBENCH_CHARACTERS_OPTIONS_H

#include "scenarios/characters/legs.h"
#include "scenarios/settings/setting.h"

#define USUAL_RATE 60.0 /* frames a second */

typedef enum motion_kind {
    MOTION_WALK,
    MOTION_REACH,
    MOTION_LOOK,
    MOTION_LEAN,
    MOTION_HOLD,
    MOTION_PLAY,
    MOTION_CIRCLE
} motion_kind;

/* The first four are those of terrain_kind. Mixed ground takes the other three in turn. */
typedef enum ground_kind {
    GROUND_FLAT,
    GROUND_UP,
    GROUND_UNEVEN,
    GROUND_DOWN,
    GROUND_MIXED,
    GROUND_OWN /* the section has a `terrain` */
} ground_kind;

typedef enum source_kind { SOURCE_AUTO, SOURCE_CLIP, SOURCE_GENERATED } source_kind;

typedef enum space_kind { SPACE_FREE, SPACE_WORLD, SPACE_PROP, SPACE_BONE } space_kind;

typedef struct space_switch {
    double at;
    int limb; /* whose end changes space */
    space_kind space;
    int bone;
} space_switch;

typedef struct blend_key {
    double at, weight;
} blend_key;

/* Sways about `position`. */
typedef struct prop {
    double position[3], travel[3];
    double turn, period;
} prop;

#define USUAL_EXTENSION 0.99

typedef struct feet_options {
    bool is_given; /* the scenario's targets are then where the feet belong, in reach or not */
    bool locks;
    double reach;         /* the body is lowered until no foot is beyond this share of its leg */
    double repeat;        /* seconds for which a cycle on the spot goes on; 0 for its own length */
    int bones[LEG_LIMIT]; /* a creature's feet, where the user names them */
    int bone_count;
} feet_options;

enum { CHARACTER_KEY_LIMIT = 64, CIRCLE_LAPS = 100, CIRCLE_LAP_FRAMES = 24 };

typedef struct character_options {
    motion_kind motion;
    source_kind source;
    bool starts_standing;       /* and so knows nothing of the true pose */
    bool starts_from_animation; /* in every frame; see character_start_from_animation() */
    bool has_stepping_legs;     /* which are planned from the head and hands */
    bool has_hinges;            /* knees and elbows that are balls become hinges */
    ground_kind ground;
    feet_options feet;
    int frames;  /* 0 for the whole of the rig's clip */
    double rate; /* 0 for that of the rig's clip, until the scene has put that in */
    double position_noise, rotation_noise;
    prop prop;
    space_switch switches[CHARACTER_KEY_LIMIT];
    int switch_count;
    blend_key blend[CHARACTER_KEY_LIMIT];
    int blend_count;
} character_options;

/* Reads `bones:`, which must be known before the skeleton is recognised. */
ikb_status character_options_read_roles(int roles[ROLE_COUNT], const setting *section,
                                        const ikb_rig *rig, ikb_error *error);
/* `body` is NULL if the skeleton is no humanoid. */
ikb_status character_options_read(character_options *self, const setting *section,
                                  const ikb_rig *rig, const humanoid *body, ikb_error *error);

/* The role of this name, or -1. */
int role_named(const char *name);
/* Says that the skeleton lacks this role, and what to do about it. */
ikb_status role_refuse_missing(const char *name, ikb_error *error);
/* The weight of IK at a share of the clip; 1 without keys. */
double character_options_blend_at(const character_options *self, double share);

#endif
