#include "scenarios/loader/halton.h"

#include "solvers/core/joint.h"
#include "solvers/core/random.h"

static uint64_t next_prime(uint64_t number) {
    for (uint64_t factor = 1; factor * factor <= number;) {
        if (factor == 1 || number % factor == 0) {
            number++;
            factor = 1;
        }
        factor++;
    }
    return number;
}

/* Mirrors the digits of `index` about the point, each through a permutation of its own. Without
 * those, the coordinates of large primes would rise together for hundreds of points. */
static double radical_inverse(uint64_t index, uint64_t base, random_stream stream) {
    double sum = 0;
    for (uint64_t place = base; place < UINT64_C(1) << 40; place *= base) {
        uint64_t factor = 1 + random_bits(&stream) % (base - 1);
        uint64_t shift = random_bits(&stream) % base;
        sum += (double)((index % base * factor + shift) % base) / (double)place;
        index /= base;
    }
    return sum;
}

void halton_pose(double *pose, const ikb_rig *rig, uint64_t seed, uint64_t index) {
    uint64_t prime = 1;
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        if (joint_value_count(ikb_rig_joint(rig, joint)) == 1) {
            double lower;
            double upper;
            ikb_rig_sampling_range(&lower, &upper, rig, joint);
            prime = next_prime(prime);
            pose[ikb_rig_pose_offset(rig, joint)] =
                lower + (upper - lower) * radical_inverse(index, prime, random_start(seed, prime));
        }
    }
}
