/* A limb is two long bones of about one length. A pair is two limbs that mirror each other across a
 * fork of the tree, and a body is two pairs with a trunk between them. The largest body is taken,
 * so that hair, skirts, fingers and control bones lose to the real limbs. */
#include "scenarios/characters/shape.h"

#include <stdlib.h>

#include "base/memory.h"

enum {
    MOST_STEPS = 4, /* joints along one bone: twist bones, and hinges that stand for a ball */
    MOST_KEPT = 256,
    MOMENTS = 16
};

#define TWIST_BONE_COST 0.85 /* on a limb's merit, for each joint within a bone */
#define END_SITE_COST 0.6    /* a hand or a foot can usually turn */
#define MOST_ASYMMETRY 0.2
#define USUAL_SHOULDERS 0.35 /* their least width, against the arm; collar bones start closer */

typedef struct limb_guess {
    double merit; /* first, as in a pair, for sorting */
    limb_joints joints;
    double upper, lower;
} limb_guess;

typedef struct pair_guess {
    double merit;
    const limb_guess *sides[2];
    int fork;
    vec3 middle, across, reach; /* between the roots; from one to the other; on to the ends */
    double length;
} pair_guess;

typedef struct shape_search {
    const ikb_rig *rig;
    ikb_transform *links;
    limb_guess *limbs;
    pair_guess *pairs;
    size_t limb_count, pair_count;
} shape_search;

static vec3 place_of(const ikb_transform *links, int joint) {
    return vec3_read(links[joint].position);
}

static double ratio(double one, double other) {
    return fmin(one, other) / fmax(one, other);
}

typedef struct bone_guess {
    double length, shortest_part, cost;
} bone_guess;

/* A cost of 0 says that the joints between do not lie on one bone. */
static bone_guess guess_bone(const shape_search *self, int top, int bottom) {
    bone_guess bone = {vec3_distance(place_of(self->links, top), place_of(self->links, bottom)),
                       HUGE_VAL, 1};
    double path = 0;
    for (int joint = bottom; joint != top; joint = joint_parent(self->rig, joint)) {
        double part = vec3_distance(place_of(self->links, joint),
                                    place_of(self->links, joint_parent(self->rig, joint)));
        path += part;
        bone.shortest_part = part > 0 ? fmin(bone.shortest_part, part) : bone.shortest_part;
        bone.cost *= joint == bottom ? 1 : TWIST_BONE_COST;
    }
    bone.cost *= bone.length > 0 && path < 1.02 * bone.length;
    return bone;
}

static void guess_limb(shape_search *self, limb_joints joints) {
    bone_guess upper = guess_bone(self, joints.root, joints.middle);
    bone_guess lower = guess_bone(self, joints.middle, joints.end);
    /* A twist bone takes a good share of a forearm. A short last part is the hand. */
    if (upper.cost == 0 || lower.cost == 0 || lower.shortest_part < 0.3 * lower.length ||
        ratio(upper.length, lower.length) < 1 / 3.0) {
        return;
    }
    double merit = fmin(upper.length, lower.length) * sqrt(ratio(upper.length, lower.length)) *
                   upper.cost * lower.cost;
    /* Rigs that split the lower bone split the upper one too. */
    merit *= lower.cost < 1 && upper.cost == 1 ? TWIST_BONE_COST : 1;
    merit *= ikb_rig_joint(self->rig, joints.end)->kind == IKB_FIXED ? END_SITE_COST : 1;
    self->limbs[self->limb_count++] = (limb_guess){merit, joints, upper.length, lower.length};
}

static int by_falling_merit(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static size_t keep_best(void *guesses, size_t count, size_t size) {
    qsort(guesses, count, size, by_falling_merit);
    return least_of(count, MOST_KEPT);
}

static void guess_limbs(shape_search *self) {
    const ikb_rig *rig = self->rig;
    self->limb_count = 0;
    for (int end = 0; end < ikb_rig_joint_count(rig); end++) {
        int middle = end;
        for (int i = 0; i < MOST_STEPS && (middle = joint_parent(rig, middle)) >= 0; i++) {
            int root = middle;
            for (int k = 0; k < MOST_STEPS && (root = joint_parent(rig, root)) >= 0; k++) {
                guess_limb(self, (limb_joints){root, middle, end});
            }
        }
    }
    self->limb_count = keep_best(self->limbs, self->limb_count, sizeof *self->limbs);
}

static void guess_pair(shape_search *self, const limb_guess *one, const limb_guess *other) {
    double likeness = fmin(ratio(one->upper, other->upper), ratio(one->lower, other->lower));
    if (likeness < 1 - MOST_ASYMMETRY) {
        return;
    }
    int fork = joints_meeting_point(self->rig, one->joints.root, other->joints.root);
    if (fork < 0 || fork == one->joints.root || fork == other->joints.root) {
        return;
    }
    const ikb_transform *links = self->links;
    vec3 roots[] = {place_of(links, one->joints.root), place_of(links, other->joints.root)};
    vec3 ends = vec3_mix(place_of(links, one->joints.end), place_of(links, other->joints.end), 0.5);
    double length = (one->upper + one->lower + other->upper + other->lower) / 2;
    double lopsided = vec3_distance(roots[0], place_of(links, fork)) -
                      vec3_distance(roots[1], place_of(links, fork));
    if (fabs(lopsided) < MOST_ASYMMETRY * length &&
        vec3_distance(roots[0], roots[1]) > 0.05 * length) {
        vec3 middle = vec3_mix(roots[0], roots[1], 0.5);
        self->pairs[self->pair_count++] = (pair_guess){
            (one->merit + other->merit) * likeness, {one, other},           fork,  middle,
            vec3_sub(roots[0], roots[1]),           vec3_sub(ends, middle), length};
    }
}

static void guess_pairs(shape_search *self) {
    self->pair_count = 0;
    for (size_t i = 0; i < self->limb_count; i++) {
        for (size_t k = 0; k < i; k++) {
            guess_pair(self, &self->limbs[i], &self->limbs[k]);
        }
    }
    self->pair_count = keep_best(self->pairs, self->pair_count, sizeof *self->pairs);
}

static vec3 trunk_line(const pair_guess *arms, const pair_guess *legs) {
    return vec3_unit(vec3_sub(arms->middle, legs->middle));
}

static double uprightness(const pair_guess *arms, const pair_guess *legs) {
    return -vec3_dot(trunk_line(arms, legs), legs->reach) / legs->length;
}

/* 0 where the two pairs make no body. */
static double body_merit(const ikb_rig *rig, const pair_guess *arms, const pair_guess *legs) {
    double trunk = vec3_distance(arms->middle, legs->middle) / legs->length;
    vec3 across = vec3_unit(legs->across);
    if (trunk < 0.2 || trunk > 4 || fabs(vec3_dot(across, vec3_unit(arms->across))) < 0.7 ||
        fabs(vec3_dot(across, trunk_line(arms, legs))) > 0.5 ||
        joint_hangs_from(rig, legs->fork, arms->fork) ||
        joint_hangs_from(rig, arms->fork, legs->sides[0]->joints.root) ||
        joint_hangs_from(rig, arms->fork, legs->sides[1]->joints.root)) {
        return 0;
    }
    double narrow = fmin(1, vec3_length(arms->across) / (USUAL_SHOULDERS * arms->length));
    double winged = fmin(1, pow(1.2 * legs->length / arms->length, 2));
    /* Where the tree forks above both pairs, only the stance says which are the legs. */
    return arms->merit * narrow * winged * legs->merit * (1 + 0.1 * uprightness(arms, legs));
}

vec3 customary_forward(vec3 up) {
    return fabs(up.z) > 0.7 ? (vec3){0, -up.z, 0} : STAGE_FORWARD;
}

/* Toes point forward, and so do bent knees. */
static vec3 find_forward(const shape_search *self, const pair_guess *legs, vec3 up) {
    vec3 sideways = vec3_unit(vec3_cross(legs->across, up));
    double toes = 0;
    double knees = 0;
    for (int side = 0; side < 2; side++) {
        limb_joints leg = legs->sides[side]->joints;
        int toe = joint_farthest_child(self->rig, leg.end);
        vec3 ankle = place_of(self->links, leg.end);
        vec3 half_way = vec3_mix(place_of(self->links, leg.root), ankle, 0.5);
        toes += toe < 0 ? 0 : vec3_dot(vec3_sub(place_of(self->links, toe), ankle), sideways);
        knees += vec3_dot(vec3_sub(place_of(self->links, leg.middle), half_way), sideways);
    }
    double lead = fabs(toes) > 0.05 * legs->length ? toes : knees;
    return fabs(lead) > 0.05 * legs->length ? vec3_scale(sideways, lead) : customary_forward(up);
}

static stance find_stance(const pair_guess *arms, const pair_guess *legs) {
    double arms_rise = vec3_dot(trunk_line(arms, legs), arms->reach) / arms->length;
    if (uprightness(arms, legs) > UPRIGHT) {
        return STANCE_UPRIGHT;
    }
    bool stand_alike = vec3_dot(arms->reach, legs->reach) > 0.5 * arms->length * legs->length;
    return stand_alike && fabs(arms_rise) < UPRIGHT ? STANCE_ON_ALL_FOURS : STANCE_UNKNOWN;
}

static body_shape describe_body(const shape_search *self, const pair_guess *arms,
                                const pair_guess *legs) {
    body_shape body = {find_stance(arms, legs), .uprightness = uprightness(arms, legs)};
    vec3 up = trunk_line(arms, legs);
    vec3 left = vec3_cross(up, find_forward(self, legs, up));
    for (int i = 0; i < LIMB_COUNT; i++) {
        const pair_guess *pair = i < LIMB_LEG ? arms : legs;
        body.limbs[i] = pair->sides[(i + (vec3_dot(pair->across, left) < 0)) % 2]->joints;
    }
    return body;
}

static body_shape search_pose(shape_search *self) {
    guess_limbs(self);
    guess_pairs(self);
    const pair_guess *best[2] = {NULL, NULL};
    double most = 0;
    for (const pair_guess *arms = self->pairs; arms < self->pairs + self->pair_count; arms++) {
        for (const pair_guess *legs = self->pairs; legs < self->pairs + self->pair_count; legs++) {
            double merit = body_merit(self->rig, arms, legs);
            if (merit > most) {
                most = merit;
                best[0] = arms;
                best[1] = legs;
            }
        }
    }
    return best[0] ? describe_body(self, best[0], best[1]) : (body_shape){STANCE_UNKNOWN};
}

/* A galloping animal is stretched out as if it stood, but only for a moment. */
static body_shape search_clip(shape_search *self, const asset *skeleton, stance at_rest) {
    body_shape best = {STANCE_UNKNOWN};
    double best_time = 0;
    int moments[] = {[STANCE_UNKNOWN] = 0, [STANCE_UPRIGHT] = 0, [STANCE_ON_ALL_FOURS] = 0};
    for (int i = 0; i < MOMENTS; i++) {
        double seconds = skeleton->clips[0].duration * i / MOMENTS;
        asset_sample_frames(self->links, skeleton, 0, seconds);
        body_shape found = search_pose(self);
        moments[found.stance]++;
        if (found.stance == STANCE_UPRIGHT && found.uprightness > best.uprightness) {
            best = found;
            best_time = seconds;
        }
    }
    asset_sample_frames(self->links, skeleton, 0, best_time);
    int on_all_fours = moments[STANCE_ON_ALL_FOURS] + (at_rest == STANCE_ON_ALL_FOURS);
    return on_all_fours > 2 * moments[STANCE_UPRIGHT] ? (body_shape){STANCE_ON_ALL_FOURS} : best;
}

ikb_status shape_find(body_shape *self, ikb_transform *links, const asset *skeleton,
                      ikb_error *error) {
    const ikb_rig *rig = skeleton->rig;
    arena memory = {0};
    shape_search search = {
        rig, links,
        TRY_NEW(&memory, limb_guess, ikb_rig_joint_count(rig) * MOST_STEPS * MOST_STEPS),
        TRY_NEW(&memory, pair_guess, MOST_KEPT * MOST_KEPT / 2)};
    double *rest = TRY_NEW(&memory, double, ikb_rig_pose_size(rig) + 1);
    ikb_status status = arena_status(&memory, error);
    if (status == IKB_OK) {
        ikb_pose_zero(rest, rig);
        ikb_forward_kinematics(links, rig, rest);
        *self = search_pose(&search);
    }
    /* With no pair at rest there is none in a clip, which only turns the same bones. */
    if (status == IKB_OK && self->stance != STANCE_UPRIGHT && search.pair_count > 0 &&
        skeleton->clip_count > 0) {
        *self = search_clip(&search, skeleton, self->stance);
    }
    arena_free(memory);
    return status;
}

/* Of the links that `chest` carries outside its arms, the one farthest along `up`. */
static int find_crown(const ikb_rig *rig, const ikb_transform *links, int chest,
                      const int shoulders[2], vec3 up) {
    int collars[] = {joint_towards(rig, chest, shoulders[0]),
                     joint_towards(rig, chest, shoulders[1])};
    int crown = chest;
    for (int joint = chest + 1; joint < ikb_rig_joint_count(rig); joint++) {
        if (vec3_dot(vec3_sub(place_of(links, joint), place_of(links, crown)), up) > 0 &&
            joint_hangs_from(rig, joint, chest) && !joint_hangs_from(rig, joint, collars[0]) &&
            !joint_hangs_from(rig, joint, collars[1])) {
            crown = joint;
        }
    }
    return crown;
}

static bool forks(const ikb_rig *rig, int parent) {
    int children = 0;
    for (int joint = parent + 1; joint < ikb_rig_joint_count(rig); joint++) {
        children += joint_parent(rig, joint) == parent;
    }
    return children > 1;
}

/* A head turns about a third of the trunk's length above the shoulders, and carries the eyes, the
 * jaw and the hair. */
int shape_find_head(const ikb_rig *rig, const ikb_transform *links, int chest,
                    const int shoulders[2], vec3 waist) {
    vec3 between = vec3_mix(place_of(links, shoulders[0]), place_of(links, shoulders[1]), 0.5);
    vec3 trunk = vec3_sub(between, waist);
    int crown = find_crown(rig, links, chest, shoulders, trunk);
    int head = -1;
    double nearest = HUGE_VAL;
    for (int joint = chest; joint != crown;) {
        joint = joint_towards(rig, joint, crown);
        double height =
            vec3_dot(vec3_sub(place_of(links, joint), between), trunk) / vec3_dot(trunk, trunk);
        if (ikb_rig_joint(rig, joint)->kind != IKB_FIXED && fabs(height - 1 / 3.0) < nearest) {
            head = joint;
            nearest = fabs(height - 1 / 3.0);
        }
        if (height > 0.15 && forks(rig, joint)) {
            return height < 0.6 ? joint : head;
        }
    }
    return head;
}
