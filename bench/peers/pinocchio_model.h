/* A rig as a Pinocchio model. Only pinocchio_model.cc sees Pinocchio, which is slow to compile. */
#ifndef IKBENCH_PEERS_PINOCCHIO_MODEL_H
#define IKBENCH_PEERS_PINOCCHIO_MODEL_H

#include <memory>

#include <Eigen/Core>

#include <ikbench/ikbench.h>

/* Its configuration is laid out exactly as a pose of the rig. Mimic joints are not taken. */
class pinocchio_model {
    struct parts;
    std::unique_ptr<parts> self;

  public:
    explicit pinocchio_model(const ikb_rig *rig);
    ~pinocchio_model();

    /* The first of a moving joint's columns in the Jacobian. A ball's or floating joint's columns
     * are for velocities in its link's frame, linear before angular. */
    int first_column(int joint) const;

    /* Forward kinematics and the Jacobian in one pass. Each column is the velocity of the point at
     * the world's origin, then the angular velocity. */
    const Eigen::Matrix<double, 6, Eigen::Dynamic> &update(const double *pose);
    /* A link's frame as of the last update. */
    void link_frame(Eigen::Matrix3d &rotation, Eigen::Vector3d &position, int joint) const;
};

#endif
