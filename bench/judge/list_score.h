/* How good one list of solutions is. Runs store these as they are, so the layout never changes. */
#ifndef IKBENCH_JUDGE_LIST_SCORE_H
#define IKBENCH_JUDGE_LIST_SCORE_H

#include <stdint.h>

typedef enum pose_finding { POSE_MISSED, POSE_LISTED, POSE_NOT_REQUIRED } pose_finding;

typedef struct list_score {
    uint16_t entries;
    uint16_t wrong;      /* entries that the judge does not accept */
    uint16_t duplicates; /* right entries that repeat an earlier one */
    uint16_t needed;     /* solutions that a complete list has, */
    uint16_t found;      /* and how many of them this one has */
    uint8_t generating;  /* enum pose_finding: of the pose that the target was made from */
    uint8_t unused;
    /* The mean distance from a distinct right entry to its nearest neighbour; 0 without two. */
    float spread;
} list_score;

_Static_assert(sizeof(list_score) == 16, "a stored layout");

#endif
