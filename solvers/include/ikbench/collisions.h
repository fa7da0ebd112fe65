/* What may collide in a task: the robot's parts, and obstacles. Give it in ikb_task_config.
 *
 * A pose collides when a part's signed distance to an obstacle, or to a part that it is checked
 * against, is less than the margins. */
#ifndef IKBENCH_COLLISIONS_H
#define IKBENCH_COLLISIONS_H

#include "ikbench.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ikb_shape_kind {
    IKB_NO_SHAPE, /* fills the places that a problem with fewer obstacles leaves empty */
    IKB_SPHERE,   /* `radius` */
    IKB_CAPSULE,  /* `radius` about the segment that runs half[2] either way along z */
    IKB_BOX,      /* `half` of each side */
    IKB_CYLINDER  /* `radius`, and half[2] either way along z */
} ikb_shape_kind;

/* Never grows. */
typedef struct ikb_shape {
    ikb_transform frame; /* of its centre */
    double half[3];
    double radius;
    int64_t kind; /* an ikb_shape_kind */
} ikb_shape;

/* Shapes that move as one: usually a link's. */
typedef struct ikb_part {
    size_t size;
    const char *name;        /* NULL means its link's */
    int joint;               /* that carries it; -1 for the world */
    const ikb_shape *shapes; /* in that link's frame */
    int shape_count;
    double self_margin; /* added to the margin against other parts; may be negative */
} ikb_part;

static inline ikb_part ikb_default_part(void) {
    ikb_part part;
    memset(&part, 0, sizeof part);
    part.size = sizeof part;
    part.joint = -1;
    return part;
}

typedef struct ikb_part_pair {
    int32_t first, second;
} ikb_part_pair;

enum { IKB_PART_LIMIT = 1024, IKB_SHAPE_LIMIT = 4096, IKB_OBSTACLE_LIMIT = 1024 };

typedef struct ikb_collisions {
    size_t size;
    const ikb_part *parts;
    int part_count;
    /* A pose of the rig, whose values place the parts on joints that the task leaves out. NULL
     * means zero, or the nearest value within the limits. */
    const double *held_pose;

    bool self; /* checks parts that can move against each other, less the pairs in `disabled` */
    const ikb_part_pair *disabled;
    int disabled_count;

    const ikb_shape *obstacles;        /* of every problem, in the base's frame */
    const char *const *obstacle_names; /* or NULL */
    int obstacle_count;
    int problem_obstacles; /* how many more each problem brings, in ikb_batch.obstacles */

    double margin; /* the least distance that counts as clear */
} ikb_collisions;

static inline ikb_collisions ikb_default_collisions(void) {
    ikb_collisions collisions;
    memset(&collisions, 0, sizeof collisions);
    collisions.size = sizeof collisions;
    return collisions;
}

/* A task keeps its own copy, as ikb_task_settings()->collisions. There each part has the same index
 * and a name, and lies on a joint of ikb_task_rig() or on its world. That rig ends with a
 * mimic joint for each one off the chains that carries a part and shares a leader with them. Read
 * the parts through this function, which stays right when ikb_part grows. */
IKB_API const ikb_part *ikb_task_part(const ikb_task *task, int part);
/* The pairs of parts that are checked against each other, in order and with first < second. */
IKB_API const ikb_part_pair *ikb_task_part_pairs(const ikb_task *task, int *count);

/* Checks poses of a task in batches, with the arithmetic of the solvers. A pose that passes is
 * free; one that fails collides, or comes within the precision's rounding of it, or is not finite.
 * A checker belongs to one thread, and its task must outlive it. */
typedef struct ikb_checker ikb_checker;

IKB_API ikb_status ikb_checker_create(ikb_checker **checker, const ikb_task *task, ikb_isa isa,
                                      ikb_precision precision, ikb_error *error);
IKB_API void ikb_checker_destroy(ikb_checker *checker);
/* `obstacles` holds `problem_obstacles` for each pose, and may be NULL if that is 0. */
IKB_API ikb_status ikb_check_poses(ikb_checker *checker, const double *poses,
                                   const ikb_shape *obstacles, size_t count, bool *collides,
                                   ikb_error *error);

/* As the ikb_init_ functions of ikbench.h. */
IKB_API void ikb_init_part(ikb_part *part, size_t size);
IKB_API void ikb_init_collisions(ikb_collisions *collisions, size_t size);

#ifdef __cplusplus
}
#endif

#endif
