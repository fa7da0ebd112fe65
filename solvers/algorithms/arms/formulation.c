#include "solvers/algorithms/arms/formulation.h"

#include "solvers/core/random.h"

/* The equations lose a term where a far angle is 0 or a half turn. Measuring every angle from here
 * keeps that away from the round values that people ask for. */
#define PHASE 0.7390851332151607

/* Complex roots this near to being real may stand for a pose within the tolerances. */
#define NEAR_MISS 0.02

static wframe bend_of(int link, double size) {
    random_stream stream = random_start((uint64_t)(1 / size), (uint64_t)link);
    double parts[6];
    for (int i = 0; i < 6; i++) {
        parts[i] =
            copysign(random_between(&stream, size / 2, size), random_between(&stream, -1, 1));
    }
    return (wframe){wvec_splat(parts), wquat_unit(wquat_of(wvec_splat(parts + 3), splat(2)))};
}

static int hinge_at(formulation way, int place) {
    return (way.first + (way.backwards ? HINGES - place : place)) % HINGES;
}

static void close_loop(loop_equations *out, const hinge_problem *problem, formulation way) {
    wframe phase = {wvec_zero(), wquat_turn_z(wquat_identity(), half_sincos(splat(PHASE)))};
    out->raises_fifth = way.raises_fifth;
    for (int place = 0; place < HINGES; place++) {
        int index = hinge_at(way, place + way.backwards);
        wframe link = problem->links[index];
        if (index == HINGES - 1) {
            link = wframe_mul(link, wframe_inverse(problem->target));
        }
        if (way.bend > 0) {
            link = wframe_mul(link, bend_of(index, way.bend));
        }
        out->links[place] = wframe_mul(phase, way.backwards ? wframe_inverse(link) : link);
    }
}

void formulation_polish(formulation_work *work, hinge_pose *pose, const six_hinges *arm,
                        mask lanes) {
    hinge_polish(pose, &work->problem, lanes);
    lanes &= less_equal(pose->distance, splat(arm->position_tolerance)) &
             less_equal(pose->angle, splat(arm->rotation_tolerance));
    for (unsigned bits = mask_bits(lanes); bits; bits &= bits - 1) {
        int lane = __builtin_ctz(bits);
        hinge_solution found = {.distance = lane_get(&pose->distance, lane),
                                .angle = lane_get(&pose->angle, lane)};
        for (int i = 0; i < HINGES; i++) {
            found.angles[i] = lane_get(&pose->angles[i], lane);
        }
        int place = solutions_gather(&work->found[lane], &found);
        if (place >= 0 && found.distance + found.angle <= EXACT_ERROR) {
            work->reached[lane] |= UINT64_C(1) << place;
        }
    }
}

static wide determinant_at(const void *equations, wangle third) {
    return loop_determinant(equations, third);
}

mask formulation_solve(formulation_work *work, formulation way, const six_hinges *arm, mask lanes) {
    close_loop(&work->equations, &work->problem, way);
    mask is_decided = loop_eliminate(&work->equations);
    circle_function determinant = {&work->table, determinant_at, &work->equations,
                                   NEAR_MISS + 2 * sqrt(way.bend)};
    circle_roots_find(&work->roots, &determinant, lanes);
    const circle_roots *roots = &work->roots;
    memset(work->reached, 0, sizeof work->reached);
    for (int slot = 0; any(lanes_with_slot(roots->counts, slot)); slot++) {
        wide angles[HINGES];
        loop_recover(angles, &work->equations, roots->angles[slot]);
        hinge_pose pose;
        for (int place = 0; place < HINGES; place++) {
            wide angle = angles[place] + PHASE;
            pose.angles[hinge_at(way, place)] = way.backwards ? -angle : angle;
        }
        formulation_polish(work, &pose, arm, lanes_with_slot(roots->counts, slot));
    }
    unsigned agreeing = 0;
    for (int lane = 0; way.bend == 0 && lane < LANES; lane++) {
        agreeing |= (unsigned)(__builtin_popcountll(work->reached[lane]) == roots->crossings[lane])
                    << lane;
    }
    return lanes & is_decided & roots->is_clear & mask_of(agreeing);
}
