/* Tables list joints in the order of the user's rig, though a task's rig may have reversed some. */
#ifndef IKBENCH_FORMATS_JOINT_ORDER_H
#define IKBENCH_FORMATS_JOINT_ORDER_H

#include "solvers/core/route.h"

/* A task's reversed joints come first, last to first. This merges them with the rest. */
typedef struct joint_order {
    const ikb_rig *rig;
    int next_reversed, next_other;
} joint_order;

static inline joint_order joint_order_begin(const ikb_rig *rig) {
    int reversed = route_reversed_count(rig);
    return (joint_order){rig, reversed - 1, reversed};
}

/* The index of each joint in turn, and then -1. */
static inline int joint_order_next(joint_order *self) {
    if (self->next_other == ikb_rig_joint_count(self->rig)) {
        return self->next_reversed < 0 ? -1 : self->next_reversed--;
    }
    bool reversed_first =
        self->next_reversed >= 0 && ikb_rig_joint(self->rig, self->next_reversed)->source <
                                        ikb_rig_joint(self->rig, self->next_other)->source;
    return reversed_first ? self->next_reversed-- : self->next_other++;
}

#endif
