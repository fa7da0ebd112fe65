/* A point p and the direction l of axis 6 do not depend on angle 6. In the frame of hinge 3 they
 * can be reached both ways round the loop: the far way through angles 3, 4 and 5, and the near way
 * back through angles 1 and 2. The two ways agree on the 14 numbers
 *
 *     p,   l,   p x l,   (p . p) l - 2 (p . l) p,   p . p,   p . l
 *
 * each of which is linear in the cosine and sine of every angle. So three values of an angle give
 * its coefficients. Reflections eliminate the 8 near terms, which leaves 6 equations in the 9 far
 * ones. Multiplied by C and by S of one half angle, those are 12 equations in 12 terms, whose
 * matrix is singular at a solution. */
#include "solvers/algorithms/arms/raghavan_roth.h"

#include "solvers/linear/householder.h"

enum { VECTORS = 4, LEFT = LOOP_EQUATIONS - NEAR_TERMS, BLOCK = 3 };

#define LEAST_PIVOT 1e-9 /* of the near terms; any less may be rounding */

typedef struct axis_line {
    wvec point, direction;
} axis_line;

/* The 14 numbers at 0, a quarter and a half turn of each of two angles. */
typedef struct sampled_grid {
    wide at[3][3][LOOP_EQUATIONS];
} sampled_grid;

LANE_INLINE wvec turned(wvec v, int quarters) {
    return quarters == 0 ? v : quarters == 1 ? (wvec){-v.y, v.x, v.z} : (wvec){-v.x, -v.y, v.z};
}

static axis_line carried(axis_line line, int quarters, const wframe *by) {
    return (axis_line){wframe_apply(*by, turned(line.point, quarters)),
                       wquat_rotate(by->rotation, turned(line.direction, quarters))};
}

static void describe_line(wide *numbers, axis_line line) {
    wvec p = line.point;
    wvec l = line.direction;
    wide squared = wvec_dot(p, p);
    wide along = wvec_dot(p, l);
    wvec_write(numbers, p);
    wvec_write(numbers + 3, l);
    wvec_write(numbers + 6, wvec_cross(p, l));
    wvec_write(numbers + 9, wvec_madd(p, along * -2, wvec_scale(l, squared)));
    numbers[3 * VECTORS] = squared;
    numbers[3 * VECTORS + 1] = along;
}

/* Of the z axis of: outer link, outer angle, middle link, inner angle, inner link. */
static void sample(sampled_grid *out, const wframe *links) {
    axis_line first = {links[2].position, wquat_z_axis(links[2].rotation)};
    for (int inner = 0; inner < 3; inner++) {
        axis_line second = carried(first, inner, &links[1]);
        for (int outer = 0; outer < 3; outer++) {
            describe_line(out->at[outer][inner], carried(second, outer, &links[0]));
        }
    }
}

/* From the three samples to the coefficients of 1, sine and cosine, or else of CC, CS and SS. */
LANE_INLINE void fit(wide *none, wide *quarter, wide *half, bool in_half_angles) {
    wide mean = (*none + *half) * 0.5;
    *quarter -= mean;
    if (in_half_angles) {
        *quarter += *quarter;
    } else {
        *half = *none - mean;
        *none = mean;
    }
}

LANE_INLINE void fit_grid(sampled_grid *grid, bool in_half_angles) {
    wide(*at)[3][LOOP_EQUATIONS] = grid->at;
    for (int row = 0; row < LOOP_EQUATIONS; row++) {
        for (int i = 0; i < 3; i++) {
            fit(&at[i][0][row], &at[i][1][row], &at[i][2][row], in_half_angles);
        }
        for (int i = 0; i < 3; i++) {
            fit(&at[0][i][row], &at[1][i][row], &at[2][i][row], in_half_angles);
        }
    }
}

/* Splits a far term by what turning it about z through angle 3 multiplies it by. */
static void write_far_term(loop_equations *self, int term, const wide *numbers) {
    wide *constant = self->columns[NEAR_TERMS + term];
    wide *cosine = self->columns[NEAR_TERMS + FAR_TERMS + term];
    wide *sine = self->columns[NEAR_TERMS + 2 * FAR_TERMS + term];
    for (int row = 0; row < LOOP_EQUATIONS; row++) {
        bool turns = row < 3 * VECTORS && row % 3 < 2;
        constant[row] = turns ? splat(0) : numbers[row];
        cosine[row] = turns ? numbers[row] : splat(0);
        sine[row] = !turns ? splat(0) : row % 3 == 0 ? -numbers[row + 1] : numbers[row - 1];
    }
}

mask loop_eliminate(loop_equations *self) {
    /* The terms of one angle alone come last, and so are the first to be solved for. */
    static const int near_terms[NEAR_TERMS][2] = {{1, 1}, {1, 2}, {2, 1}, {2, 2},
                                                  {0, 1}, {0, 2}, {1, 0}, {2, 0}};
    sampled_grid grid;
    sample(&grid, self->links + 2);
    fit_grid(&grid, true);
    for (int term = 0; term < FAR_TERMS; term++) {
        int raised = term / 3;
        int other = term % 3;
        write_far_term(self, term,
                       self->raises_fifth ? grid.at[other][raised] : grid.at[raised][other]);
    }
    const wframe back[] = {wframe_inverse(self->links[1]), wframe_inverse(self->links[0]),
                           wframe_inverse(self->links[5])};
    sample(&grid, back);
    fit_grid(&grid, false);
    for (int term = 0; term < NEAR_TERMS; term++) {
        memcpy(self->columns[term], grid.at[near_terms[term][0]][near_terms[term][1]],
               sizeof self->columns[term]);
    }
    for (int term = 0; term < FAR_TERMS; term += 2) { /* 1 = (CC + SS) (CC + SS) */
        for (int row = 0; term != FAR_TERMS / 2 && row < LOOP_EQUATIONS; row++) {
            self->columns[NEAR_TERMS + term][row] -= grid.at[0][0][row];
        }
    }
    householder_reduce(self->columns[0], LOOP_EQUATIONS, NEAR_TERMS + 3 * FAR_TERMS, NEAR_TERMS);
    mask has_full_rank = mask_of(ALL_LANES);
    for (int term = 0; term < NEAR_TERMS; term++) {
        has_full_rank &= less(splat(LEAST_PIVOT), wabs(self->columns[term][term]));
    }
    return has_full_rank;
}

LANE_INLINE wide far_coefficient(const loop_equations *self, int term, int row, wangle third) {
    const wide(*constant)[LOOP_EQUATIONS] = self->columns + NEAR_TERMS + term;
    return madd(constant[2 * FAR_TERMS][row], third.sine,
                madd(constant[FAR_TERMS][row], third.cosine, constant[0][row]));
}

/* In blocks of three columns the matrix is [A B C 0; 0 A B C]. Eliminating its first and its last
 * block leaves six equations in the middle two, whose triangular factor this writes. */
static wide factor(wide (*middle)[LEFT], const loop_equations *self, wangle third) {
    wide upper[FAR_TERMS][LEFT]; /* A B C */
    wide lower[FAR_TERMS][LEFT]; /* C A B */
    for (int term = 0; term < FAR_TERMS; term++) {
        for (int row = 0; row < LEFT; row++) {
            upper[term][row] = lower[(term + BLOCK) % FAR_TERMS][row] =
                far_coefficient(self, term, NEAR_TERMS + row, third);
        }
    }
    wide outer = householder_reduce(upper[0], LEFT, FAR_TERMS, BLOCK) *
                 householder_reduce(lower[0], LEFT, FAR_TERMS, BLOCK);
    for (int column = 0; column < LEFT; column++) {
        for (int row = 0; row < BLOCK; row++) {
            middle[column][row] = upper[BLOCK + column][BLOCK + row];
            middle[column][BLOCK + row] = lower[BLOCK + column][BLOCK + row];
        }
    }
    return outer * householder_reduce(middle[0], LEFT, LEFT, LEFT);
}

wide loop_determinant(const loop_equations *self, wangle third) {
    wide middle[LEFT][LEFT];
    return factor(middle, self, third);
}

LANE_INLINE wide reciprocal_pivot(wide pivot) {
    return 1 / (pivot + times_sign(splat(1e-20), pivot));
}

/* By a step of inverse iteration, since the pivot that vanishes need not be the last. */
static void find_null_vector(wide *x, wide (*triangle)[LEFT]) {
    wide reciprocals[LEFT];
    for (int i = 0; i < LEFT; i++) {
        reciprocals[i] = reciprocal_pivot(triangle[i][i]);
        wide sum = splat(0);
        for (int k = 0; k < i; k++) {
            sum = nmadd(triangle[i][k], x[k], sum);
        }
        x[i] = (sum + times_sign(splat(1), sum)) * reciprocals[i];
    }
    for (int i = LEFT - 1; i >= 0; i--) {
        for (int k = i + 1; k < LEFT; k++) {
            x[i] = nmadd(triangle[k][i], x[k], x[i]);
        }
        x[i] *= reciprocals[i];
    }
}

/* Sums of pairs that are each some multiple of (C, S). */
LANE_INLINE void add_pair(wangle *sum, wide c, wide s) {
    sum->sine = madd(c + c, s, sum->sine);
    sum->cosine = madd(c - s, c + s, sum->cosine);
}

/* The angle that was raised, and then the other. */
static void recover_far_angles(wide *angles, const loop_equations *self, wangle third) {
    wide triangle[LEFT][LEFT];
    wide terms[LEFT];
    factor(triangle, self, third);
    find_null_vector(terms, triangle);
    wangle raised = {splat(0), splat(0)};
    wangle other = raised;
    for (int i = 0; i < BLOCK; i++) {
        add_pair(&raised, terms[i], terms[BLOCK + i]);
    }
    for (int i = 0; i + 1 < BLOCK; i++) {
        add_pair(&other, terms[i], terms[i + 1]);
        add_pair(&other, terms[BLOCK + i], terms[BLOCK + i + 1]);
    }
    angles[0] = watan2(raised.sine, raised.cosine);
    angles[1] = watan2(other.sine, other.cosine);
}

static void recover_near_angles(wide *angles, const loop_equations *self, wangle third,
                                const wide *far_angles) {
    enum { FIRST = NEAR_TERMS - 4 };
    wide powers[2][3];
    for (int i = 0; i < 2; i++) {
        wangle half = half_sincos(far_angles[i]);
        powers[i][0] = half.cosine * half.cosine;
        powers[i][1] = half.cosine * half.sine;
        powers[i][2] = half.sine * half.sine;
    }
    wide terms[NEAR_TERMS];
    for (int row = NEAR_TERMS - 1; row >= FIRST; row--) {
        wide sum = splat(0);
        for (int term = 0; term < FAR_TERMS; term++) {
            sum = madd(far_coefficient(self, term, row, third),
                       powers[0][term / 3] * powers[1][term % 3], sum);
        }
        for (int k = row + 1; k < NEAR_TERMS; k++) {
            sum = nmadd(self->columns[k][row], terms[k], sum);
        }
        terms[row] = sum * reciprocal_pivot(self->columns[row][row]);
    }
    angles[0] = -watan2(terms[FIRST], terms[FIRST + 1]); /* the near way turns them backwards */
    angles[1] = -watan2(terms[FIRST + 2], terms[FIRST + 3]);
}

void loop_recover(wide *angles, const loop_equations *self, wide third) {
    wangle turn = wsincos(third);
    wide far_angles[2];
    recover_far_angles(far_angles, self, turn);
    recover_near_angles(angles, self, turn, far_angles);
    angles[2] = third;
    angles[3] = far_angles[self->raises_fifth];
    angles[4] = far_angles[!self->raises_fifth];
    wquat rest = self->links[5].rotation;
    for (int i = 0; i < LOOP_HINGES - 1; i++) {
        rest = wquat_mul(wquat_turn_z(rest, half_sincos(angles[i])), self->links[i].rotation);
    }
    angles[5] = watan2(rest.z, rest.w) * -2;
}
