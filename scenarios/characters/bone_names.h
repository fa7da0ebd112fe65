/* What a bone's name says about it, under the naming habits of the usual tools. */
#ifndef IKBENCH_CHARACTERS_BONE_NAMES_H
#define IKBENCH_CHARACTERS_BONE_NAMES_H

typedef enum body_side { SIDE_LEFT, SIDE_RIGHT, SIDE_NONE } body_side;

typedef enum bone_part {
    PART_NONE,
    PART_HEAD,
    PART_PELVIS,
    PART_SHOULDER, /* a clavicle, unless nothing below it is named as the upper arm */
    PART_UPPER_ARM,
    PART_FOREARM,
    PART_HAND,
    PART_HIP, /* part of the pelvis, unless nothing below it is named as the thigh */
    PART_THIGH,
    PART_LEG, /* the shin, unless a bone below it is named as that */
    PART_SHIN,
    PART_FOOT
} bone_part;

typedef struct bone_name {
    bone_part part;
    body_side side;
} bone_name;

bone_name bone_name_read(const char *name);

#endif
