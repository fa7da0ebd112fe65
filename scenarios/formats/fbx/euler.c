#include "scenarios/formats/fbx/euler.h"

#include <string.h>

#include "scenarios/formats/rotations.h"

quat quat_from_euler(const double *degrees, const char *order) {
    quat rotation = QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        int axis = order[i] - 'X';
        if (degrees[axis] != 0) {
            rotation =
                quat_mul(quat_about(coordinate_axis(axis), degrees[axis] * DEGREE), rotation);
        }
    }
    return rotation;
}

static void fit_first_turn(double *degrees, quat rotation, const char *order) {
    int first = order[0] - 'X';
    degrees[first] = 0;
    quat rest = quat_canonical(quat_mul(quat_inverse(quat_from_euler(degrees, order)), rotation));
    degrees[first] =
        2 * atan2(vec3_dot(quat_vector(rest), coordinate_axis(first)), rest.w) / DEGREE;
}

/* The first axis is left alone by the first turn, so its image gives the other two. The first turn
 * is then whatever remains, which holds in gimbal lock too. */
void euler_from_quat(double *degrees, quat rotation, const char *order) {
    int first = order[0] - 'X';
    int second = order[1] - 'X';
    int third = order[2] - 'X';
    double sign = second == (first + 1) % 3 ? 1 : -1;
    double image[3];
    vec3_write(image, quat_rotate(rotation, coordinate_axis(first)));
    degrees[second] = atan2(-sign * image[third], hypot(image[first], image[second])) / DEGREE;
    degrees[third] = atan2(sign * image[second], image[first]) / DEGREE;
    fit_first_turn(degrees, rotation, order);
}

/* Moves each angle by whole turns to be near its fellow, and gives how far off they then are. */
static double wind_towards(double *degrees, const double *near) {
    double distance = 0;
    for (int i = 0; i < 3; i++) {
        degrees[i] = near[i] + remainder(degrees[i] - near[i], 360);
        distance += fabs(degrees[i] - near[i]);
    }
    return distance;
}

void euler_follow(double *degrees, quat rotation, const char *order) {
    double one[3];
    double other[3];
    euler_from_quat(one, rotation, order);
    for (int i = 0; i < 3; i++) {
        other[i] = i == order[1] - 'X' ? 180 - one[i] : 180 + one[i];
    }
    /* In gimbal lock the outer turns share an axis, so the last can stay as it was. */
    int last = order[2] - 'X';
    if (fabs(one[order[1] - 'X']) > 90 - 1e-5) {
        one[last] = degrees[last];
        fit_first_turn(one, rotation, order);
    }
    bool takes_one = wind_towards(one, degrees) <= wind_towards(other, degrees);
    memcpy(degrees, takes_one ? one : other, sizeof one);
}
