/* Compile the templates here, with this CPU's flags, rather than call the packaged ones. */
#undef PINOCCHIO_ENABLE_TEMPLATE_INSTANTIATION
#undef PINOCCHIO_WITH_HPP_FCL
#include <pinocchio/algorithm/jacobian.hpp>

#include "bench/peers/pinocchio_model.h"

namespace {

/* Fixed joints are folded away: each link is an offset from the Pinocchio joint that carries it. */
struct carried_link {
    pinocchio::JointIndex carrier = 0;
    pinocchio::SE3 offset = pinocchio::SE3::Identity();
};

pinocchio::JointModel joint_model(ikb_joint_kind kind) {
    switch (kind) {
    case IKB_HINGE:
        return pinocchio::JointModelRZ();
    case IKB_SLIDER:
        return pinocchio::JointModelPZ();
    case IKB_BALL:
        return pinocchio::JointModelSpherical();
    default:
        return pinocchio::JointModelFreeFlyer();
    }
}

carried_link add_joint(pinocchio::Model &model, const ikb_joint &joint,
                       const carried_link &parent) {
    pinocchio::SE3 origin =
        parent.offset * pinocchio::SE3(Eigen::Quaterniond(joint.origin.rotation).toRotationMatrix(),
                                       Eigen::Vector3d(joint.origin.position));
    if (joint.kind == IKB_FIXED) {
        return {parent.carrier, origin};
    }
    /* Joints along z are Pinocchio's fastest, so every axis is turned to that. */
    pinocchio::SE3 to_axis = pinocchio::SE3::Identity();
    if (joint.kind == IKB_HINGE || joint.kind == IKB_SLIDER) {
        Eigen::Vector3d axis(joint.axis);
        Eigen::Vector3d side = axis.unitOrthogonal();
        to_axis.rotation() << side, axis.cross(side), axis;
    }
    return {model.addJoint(parent.carrier, joint_model(joint.kind), origin * to_axis, joint.name),
            to_axis.inverse()};
}

} // namespace

struct pinocchio_model::parts {
    pinocchio::Model model;
    std::unique_ptr<pinocchio::Data> data;
    std::vector<carried_link> links;
};

pinocchio_model::pinocchio_model(const ikb_rig *rig) : self(std::make_unique<parts>()) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint &joint = *ikb_rig_joint(rig, i);
        carried_link parent = joint.parent < 0 ? carried_link() : self->links[joint.parent];
        self->links.push_back(add_joint(self->model, joint, parent));
    }
    self->data = std::make_unique<pinocchio::Data>(self->model);
}

pinocchio_model::~pinocchio_model() = default;

int pinocchio_model::first_column(int joint) const {
    return self->model.idx_vs[self->links[joint].carrier];
}

[[gnu::flatten]] const Eigen::Matrix<double, 6, Eigen::Dynamic> &
pinocchio_model::update(const double *pose) {
    Eigen::Map<const Eigen::VectorXd> configuration(pose, self->model.nq);
    return pinocchio::computeJointJacobians(self->model, *self->data, configuration);
}

[[gnu::flatten]] void pinocchio_model::link_frame(Eigen::Matrix3d &rotation,
                                                  Eigen::Vector3d &position, int joint) const {
    const carried_link &link = self->links[joint];
    pinocchio::SE3 frame = self->data->oMi[link.carrier] * link.offset;
    rotation = frame.rotation();
    position = frame.translation();
}
