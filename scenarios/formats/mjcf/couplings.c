/* A model's equalities. One between two joints says that
 *
 *     joint1 - ref1 = a0 + a1 (joint2 - ref2) + a2 (joint2 - ref2)^2 + ...
 *
 * and where that is a line, one joint mimics the other. A tree can hold no other kind. */
#include "scenarios/formats/mjcf/builder.h"
#include "solvers/core/joint.h"

/* A value as slope * (that of an independent joint) + offset. */
typedef struct line {
    int joint;
    double slope, offset;
} line;

static void follow(ikb_joint *joint, line rule) {
    joint->leader = rule.joint;
    joint->multiplier = rule.slope;
    joint->offset = rule.offset;
}

static line through(line rule, const ikb_joint *follower) {
    return (line){follower->leader, rule.slope * follower->multiplier,
                  rule.slope * follower->offset + rule.offset};
}

/* Halves the path on its way, which keeps long chains of couplings quick. */
static line value_of(mjcf_builder *self, int index) {
    mjcf_link *links = self->links.items;
    line value = {index, 1, 0};
    while (links[value.joint].joint.leader >= 0) {
        ikb_joint *joint = &links[value.joint].joint;
        const ikb_joint *leader = &links[joint->leader].joint;
        if (leader->leader >= 0) {
            follow(joint, through((line){0, joint->multiplier, joint->offset}, leader));
        }
        value = through(value, joint);
    }
    return value;
}

/* Makes two values equal, if it can. joint1 follows, unless it has a leader already. */
static bool equate(mjcf_builder *self, int first_joint, line first, line second) {
    if (first.joint == second.joint) {
        return fabs(first.slope - second.slope) + fabs(first.offset - second.offset) < 1e-12;
    }
    bool reverses = first.joint != first_joint && second.slope != 0;
    line follower = reverses ? second : first;
    line leader = reverses ? first : second;
    line rule = {leader.joint, leader.slope / follower.slope,
                 (leader.offset - follower.offset) / follower.slope};
    if (!isfinite(rule.slope) || !isfinite(rule.offset)) {
        return false;
    }
    follow(&self->links.items[follower.joint].joint, rule);
    return true;
}

static void warn_of_joint(const mjcf_node *node, const char *name, const char *reason) {
    MJCF_NOTICE(node, name, "the equality on joint '%s' is not modelled, as %s", name, reason);
}

/* `second` is -1 where the equality holds the first at one value. */
static ikb_status couple(mjcf_builder *self, const mjcf_element *element, int first, int second,
                         ikb_error *error) {
    mjcf_link *links = self->links.items;
    ikb_joint *joint = &links[first].joint;
    double terms[5] = {0, 1, 0, 0, 0};
    TRY(mjcf_leading_numbers(terms, 5, element, "polycoef", error));
    if (!joint_is_scalar(joint) || (second >= 0 && !joint_is_scalar(&links[second].joint))) {
        return MJCF_FAIL(element->node, error, "only hinges and sliders can be coupled");
    }
    double constant = links[first].reference + terms[0];
    if (second < 0) {
        joint->lower = joint->upper = constant;
    } else if (terms[2] != 0 || terms[3] != 0 || terms[4] != 0) {
        warn_of_joint(element->node, joint->name, "its polycoef is not linear");
    } else {
        line wanted = value_of(self, second);
        wanted.slope *= terms[1];
        wanted.offset = terms[1] * (wanted.offset - links[second].reference) + constant;
        if (!equate(self, first, value_of(self, first), wanted)) {
            warn_of_joint(element->node, joint->name, "others already couple its joints");
        }
    }
    return IKB_OK;
}

/* A copy has the equalities whose joints are all within it. */
static ikb_status read_joint_equality(mjcf_builder *self, mjcf_scope scope,
                                      const mjcf_element *element, ikb_error *error) {
    const mjcf_node *node = element->node;
    bool has_second = mjcf_attribute(node, "joint2");
    int first;
    int second = -1;
    TRY(mjcf_find_scoped(&first, self, self->joint_names, scope, node, "joint1", error));
    TRY(has_second
            ? mjcf_find_scoped(&second, self, self->joint_names, scope, node, "joint2", error)
            : IKB_OK);
    if (first >= 0 && (second >= 0 || !has_second)) {
        return couple(self, element, first, second, error);
    }
    bool is_whole_model = scope.model == self->scopes.items[0].model && !scope.model->is_replicated;
    return is_whole_model ? mjcf_look_up(&first, self->joint_names,
                                         mjcf_attribute(node, first < 0 ? "joint1" : "joint2"),
                                         "joint", node, error)
                          : IKB_OK;
}

static const char *first_given(const mjcf_node *node, const char *const *attributes) {
    for (; *attributes; attributes++) {
        if (mjcf_attribute(node, *attributes)) {
            return mjcf_attribute(node, *attributes);
        }
    }
    return "world";
}

static void warn_of_other(const mjcf_node *node) {
    const char *first = first_given(node, MJCF_WORDS("body1", "site1", "tendon1", "flex"));
    if (mjcf_is(node, "connect") || mjcf_is(node, "weld")) {
        MJCF_NOTICE(node, first,
                    "loop closures are not modelled: '%s' moves as if no <%s> tied it to '%s'",
                    first, node->name, first_given(node, MJCF_WORDS("body2", "site2")));
    } else {
        MJCF_NOTICE(node, first, "the <%.80s> equality on '%s' is not modelled", node->name, first);
    }
}

static ikb_status read_equalities(mjcf_builder *self, mjcf_scope scope, ikb_error *error) {
    for (int i = 0; i < scope.model->equalities.count; i++) {
        const mjcf_node *node = scope.model->equalities.items[i];
        mjcf_element element;
        bool is_active = true;
        TRY(mjcf_step(self, node, error));
        TRY(mjcf_element_of(&element, scope.model, node, MJCF_EQUALITY, error));
        TRY(mjcf_flag(&is_active, &element, "active", error));
        if (is_active && mjcf_is(node, "joint")) {
            TRY(read_joint_equality(self, scope, &element, error));
        } else if (is_active) {
            warn_of_other(node);
        }
    }
    return IKB_OK;
}

/* In MuJoCo a follower's range holds too, and so bounds its leader. */
static void narrow_leader(mjcf_builder *self, const mjcf_link *follower) {
    const ikb_joint *joint = &follower->joint;
    ikb_joint *leader = &self->links.items[joint->leader].joint;
    double from = (joint->lower - joint->offset) / joint->multiplier;
    double to = (joint->upper - joint->offset) / joint->multiplier;
    double lower = fmax(leader->lower, fmin(from, to));
    double upper = fmin(leader->upper, fmax(from, to));
    if (lower <= upper) {
        leader->lower = lower;
        leader->upper = upper;
    } else {
        MJCF_NOTICE(follower->joint_node, joint->name,
                    "joint '%s' follows '%s', which never brings it within its range", joint->name,
                    leader->name);
    }
}

ikb_status mjcf_couple_joints(mjcf_builder *self, ikb_error *error) {
    for (int i = 0; i < self->scopes.count && self->scopes.items[0].model->has_equalities; i++) {
        TRY(read_equalities(self, self->scopes.items[i], error));
    }
    for (int i = 0; i < self->links.count; i++) {
        mjcf_link *link = &self->links.items[i];
        if (link->joint.leader >= 0) {
            follow(&link->joint, value_of(self, i));
        }
        if (link->joint.leader >= 0 && link->joint.multiplier != 0) {
            narrow_leader(self, link);
        }
    }
    return IKB_OK;
}
