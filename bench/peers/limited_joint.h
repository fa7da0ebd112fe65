/* Steps a joint within its limits, for the Pinocchio loop: Pinocchio has no limits on balls. */
#ifndef IKBENCH_PEERS_LIMITED_JOINT_H
#define IKBENCH_PEERS_LIMITED_JOINT_H

#include <algorithm>
#include <complex>

#include <Eigen/Geometry>

#include "bench/peers/peer.h"

class limited_joint {
  public:
    limited_joint(const ikb_joint &described, int pose_offset, int first_column)
        : joint(described), offset(pose_offset), column(first_column), axis(described.axis),
          centre(described.centre), has_cone(described.kind == IKB_BALL && described.swing < M_PI),
          has_range(described.kind != IKB_FLOATING && !turns_fully(described)),
          cone(half_angle(std::max(std::min(described.swing, M_PI) - margin, 0.0))) {
        if (joint.kind == IKB_BALL && has_range) {
            twist_middle = half_angle((joint.lower + joint.upper) / 2);
            twist_spread = half_angle(std::max((joint.upper - joint.lower) / 2 - margin, 0.0));
        }
    }

    const ikb_joint &joint;
    const int offset, column;

    /* Gives the directions, among the joint's own columns, in which the last step met a limit. */
    int blocked_count = 0;
    Eigen::Vector3d blocked[2];

    /* `steps` has a value for each column of the whole Jacobian. */
    void step(double *pose, const double *steps) {
        blocked_count = 0;
        if (joint.kind == IKB_FLOATING) {
            Eigen::Map<Eigen::Quaterniond> rotation(pose + offset + 3);
            Eigen::Map<Eigen::Vector3d>(pose + offset) +=
                rotation * Eigen::Vector3d(steps + column);
            rotation = turned(rotation, steps + column + 3);
        } else if (joint.kind == IKB_BALL) {
            Eigen::Map<Eigen::Quaterniond> rotation(pose + offset);
            rotation = turned(rotation, steps + column);
            if (has_cone || has_range) {
                rotation = clamp_ball(rotation);
            }
        } else {
            pose[offset] = clamp_scalar(pose[offset] + steps[column]);
        }
    }

  private:
    static constexpr double margin = 1e-10;
    Eigen::Vector3d axis;
    Eigen::Quaterniond centre;
    bool has_cone, has_range;
    /* Angles are kept as the cosine and sine of their halves, so clamping needs no trigonometry. */
    std::complex<double> cone, twist_middle, twist_spread;

    static std::complex<double> half_angle(double angle) {
        return std::polar(1.0, angle / 2);
    }

    static Eigen::Quaterniond turned(const Eigen::Quaterniond &rotation, const double *by) {
        return (rotation * Eigen::Quaterniond(2, by[0], by[1], by[2])).normalized();
    }

    Eigen::Quaterniond about_axis(std::complex<double> half) const {
        Eigen::Vector3d part = half.imag() * axis;
        return {half.real(), part.x(), part.y(), part.z()};
    }

    double clamp_scalar(double value) {
        if (value >= joint.lower && value <= joint.upper) {
            return value;
        }
        value = has_range ? value : wrapped_into_range(value, joint);
        if (has_range) {
            blocked[blocked_count++].x() = value > joint.upper ? 1 : -1;
        }
        return std::clamp(value, joint.lower, joint.upper);
    }

    Eigen::Quaterniond clamp_ball(const Eigen::Quaterniond &rotation) {
        Eigen::Quaterniond relative = centre.conjugate() * rotation;
        std::complex<double> twist(relative.w(), relative.vec().dot(axis));
        double swing_cosine = std::sqrt(std::norm(twist));
        twist = swing_cosine > 0 ? twist / swing_cosine : 1;
        std::complex<double> from_middle = twist * std::conj(twist_middle);
        bool past_cone = has_cone && swing_cosine < cone.real();
        bool past_range = has_range && std::fabs(from_middle.imag()) > twist_spread.imag();
        if (!past_cone && !past_range) {
            return rotation;
        }
        Eigen::Quaterniond swing = relative * about_axis(std::conj(twist));
        if (past_cone) {
            swing.w() = cone.real();
            swing.vec() = cone.imag() * swing.vec().normalized();
        }
        bool above = from_middle.real() * from_middle.imag() > 0;
        if (past_range) {
            twist = twist_middle * (above ? twist_spread : std::conj(twist_spread));
        }
        relative = swing * about_axis(twist);
        Eigen::Vector3d centre_axis = relative.conjugate() * axis;
        if (past_cone) {
            blocked[blocked_count++] = centre_axis.cross(axis).normalized();
        }
        if (past_range) {
            blocked[blocked_count++] = (above ? 1 : -1) * (centre_axis + axis).normalized();
        }
        return centre * relative;
    }
};

#endif
