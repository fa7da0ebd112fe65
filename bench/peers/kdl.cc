/* Orocos KDL's two position solvers, on serial chains of hinges and sliders. */
#include <algorithm>
#include <optional>
#include <vector>

#include <kdl/chainfksolverpos_recursive.hpp>
#include <kdl/chainiksolverpos_lma.hpp>
#include <kdl/chainiksolverpos_nr_jl.hpp>
#include <kdl/chainiksolvervel_pinv.hpp>

#include "bench/peers/peer.h"

namespace {

KDL::Frame frame_of(const double *position, const double *rotation) {
    return {KDL::Rotation::Quaternion(rotation[0], rotation[1], rotation[2], rotation[3]),
            KDL::Vector(position[0], position[1], position[2])};
}

/* A task as a KDL chain. Fixed joints are folded into their neighbours, as KDL pays for each. */
struct serial_chain {
    KDL::Chain chain;
    std::vector<const ikb_joint *> joints;
    KDL::JntArray start, end;
    const ikb_goal &goal;
    const ikb_task_config &settings;

    explicit serial_chain(const ikb_task *task)
        : goal(*ikb_task_goal(task, 0)), settings(*ikb_task_settings(task)) {
        const ikb_rig *rig = ikb_task_rig(task);
        std::vector<KDL::Frame> origins(1);
        for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
            const ikb_joint *joint = ikb_rig_joint(rig, i);
            origins.back() =
                origins.back() * frame_of(joint->origin.position, joint->origin.rotation);
            if (joint->kind == IKB_FIXED) {
                continue;
            }
            if (joint->leader >= 0 || !ikb_task_joint_moves(task, i)) {
                throw unsupported("KDL has no locked joints");
            }
            joints.push_back(joint);
            origins.emplace_back();
        }
        for (size_t i = 0; i < joints.size(); i++) {
            add_segment(*joints[i], origins[i],
                        i + 1 < joints.size() ? KDL::Frame() : origins[i + 1]);
        }
        start.resize(joints.size());
        end.resize(joints.size());
    }

    void add_segment(const ikb_joint &joint, const KDL::Frame &origin, const KDL::Frame &tip) {
        KDL::Vector axis = origin.M * KDL::Vector(joint.axis[0], joint.axis[1], joint.axis[2]);
        auto type = joint.kind == IKB_HINGE ? KDL::Joint::RotAxis : KDL::Joint::TransAxis;
        chain.addSegment(KDL::Segment(KDL::Joint(origin.p, axis, type), origin * tip));
    }

    /* The length of (position error, angle) that is sure to be within tolerance. */
    double tolerance() const {
        if (settings.energy_tolerance > 0) {
            return std::sqrt(2 * settings.energy_tolerance);
        }
        double position =
            goal.match == IKB_MATCH_ORIENTATION ? HUGE_VAL : settings.position_tolerance;
        double rotation = goal.match == IKB_MATCH_POSITION ? HUGE_VAL : settings.rotation_tolerance;
        return std::min(position, rotation);
    }

    /* KDL knows nothing of full turns, so they are taken out of its answer here. */
    bool run(KDL::ChainIkSolverPos &solver, const ikb_problem &problem, double *answer) {
        static const double origin[] = {0, 0, 0};
        static const double unturned[] = {0, 0, 0, 1};
        const ikb_target &target = problem.targets[0];
        std::copy_n(problem.start, joints.size(), start.data.data());
        KDL::Frame wanted = frame_of(goal.match == IKB_MATCH_ORIENTATION ? origin : target.position,
                                     goal.match == IKB_MATCH_POSITION ? unturned : target.rotation);
        bool claimed = solver.CartToJnt(start, wanted, end) >= 0;
        for (size_t i = 0; i < joints.size(); i++) {
            answer[i] = wrapped_into_range(end(i), *joints[i]);
        }
        return claimed;
    }
};

enum lma_weights { UNIT_WEIGHTS, TOLERANCE_WEIGHTS, DEFAULT_WEIGHTS };

class lma {
    serial_chain arm;
    Eigen::Matrix<double, 6, 1> weights;
    double tolerance;
    /* KDL fixes the iteration limit on construction, so another limit needs another solver. */
    std::optional<KDL::ChainIkSolverPos_LMA> solver;
    int32_t limit = -1;

  public:
    lma(const ikb_task *task, const ikb_options *options) : arm(task), tolerance(arm.tolerance()) {
        double position = 1;
        double rotation = 1;
        auto choice = static_cast<lma_weights>(ikb_option_value(options, "weights"));
        if (choice == DEFAULT_WEIGHTS) {
            rotation = 0.01;
        } else if (choice == TOLERANCE_WEIGHTS && arm.settings.energy_tolerance == 0) {
            position = tolerance / arm.settings.position_tolerance;
            rotation = tolerance / arm.settings.rotation_tolerance;
        }
        double scale = ikb_option_value(options, "scale");
        tolerance *= scale;
        weights.head<3>().setConstant(arm.goal.match == IKB_MATCH_ORIENTATION ? 0
                                                                              : scale * position);
        weights.tail<3>().setConstant(arm.goal.match == IKB_MATCH_POSITION ? 0 : scale * rotation);
    }

    void solve(const ikb_problem &problem, double *answer, ikb_result &result) {
        if (problem.iterations == 0) { /* KDL would read a decomposition that it never made */
            std::copy_n(problem.start, arm.joints.size(), answer);
            result.solved = result.iterations = 0;
            return;
        }
        if (!solver || limit != problem.iterations) {
            limit = problem.iterations;
            solver.emplace(arm.chain, weights, tolerance, limit);
        }
        result.solved = arm.run(*solver, problem, answer);
        /* On success KDL gives the index of the last iteration, not the count. */
        bool moved = arm.end.data != arm.start.data;
        result.iterations = solver->lastNrOfIter + (result.solved && moved);
    }
};

/* NR_JL does not say how many iterations it took, but calls this once in each. */
struct counting_pseudoinverse : KDL::ChainIkSolverVel_pinv {
    using ChainIkSolverVel_pinv::CartToJnt;
    using ChainIkSolverVel_pinv::ChainIkSolverVel_pinv;
    int32_t remaining = 0;

    int CartToJnt(const KDL::JntArray &at, const KDL::Twist &twist, KDL::JntArray &step) override {
        if (remaining == 0) {
            return E_MAX_ITERATIONS_EXCEEDED;
        }
        remaining--;
        return ChainIkSolverVel_pinv::CartToJnt(at, twist, step);
    }
};

class newton_with_limits {
    serial_chain arm;
    KDL::ChainFkSolverPos_recursive forward;
    counting_pseudoinverse velocity;
    KDL::ChainIkSolverPos_NR_JL solver;

  public:
    /* KDL tests each of the six errors alone, so each may have only its share of the tolerance. */
    newton_with_limits(const ikb_task *task, const ikb_options *options)
        : arm(task), forward(arm.chain), velocity(arm.chain),
          solver(arm.chain, forward, velocity, INT32_MAX,
                 arm.tolerance() / std::sqrt(arm.settings.energy_tolerance > 0 ? 6 : 3)) {
        bool wrap = ikb_option_value(options, "wrap") != 0;
        KDL::JntArray lower(arm.joints.size());
        KDL::JntArray upper(arm.joints.size());
        for (size_t i = 0; i < arm.joints.size(); i++) {
            bool free = wrap && turns_fully(*arm.joints[i]);
            lower(i) = free ? -HUGE_VAL : arm.joints[i]->lower;
            upper(i) = free ? HUGE_VAL : arm.joints[i]->upper;
        }
        solver.setJointLimits(lower, upper);
    }

    void solve(const ikb_problem &problem, double *answer, ikb_result &result) {
        velocity.remaining = problem.iterations;
        result.solved = arm.run(solver, problem, answer);
        result.iterations = problem.iterations - velocity.remaining;
    }
};

constexpr ikb_option lma_options[] = {
    {.name = "iterations",
     .kind = IKB_OPTION_INTEGER,
     .initial = 500,
     .least = 0,
     .most = 1e7,
     .help = "most iterations in one search",
     .tune_least = 10,
     .tune_most = 500},
    {.name = "weights",
     .kind = IKB_OPTION_CHOICE,
     .initial = UNIT_WEIGHTS,
     .help = "of position and angle: equal, by their tolerances, or KDL's own 1 and 0.01",
     .choices = "unit|tolerance|default"},
    {.name = "scale",
     .kind = IKB_OPTION_NUMBER,
     .initial = 1,
     .least = 1e-6,
     .most = 1e6,
     .help = "multiplies all weights, which lowers KDL's fixed first damping",
     .tune_least = 1,
     .tune_most = 100},
    {},
};

constexpr ikb_option newton_options[] = {
    {.name = "iterations",
     .kind = IKB_OPTION_INTEGER,
     .initial = 100,
     .least = 0,
     .most = 1e7,
     .help = "most iterations in one search",
     .tune_least = 10,
     .tune_most = 500},
    {.name = "wrap",
     .kind = IKB_OPTION_FLAG,
     .initial = 0,
     .most = 1,
     .help = "hide from KDL the limits of hinges that turn fully",
     .tune_least = 0,
     .tune_most = 1},
    {},
};

/* A pole is only a preference, which KDL leaves unused. */
constexpr uint64_t chain_features =
    IKB_TAKES_POSE_GOALS | IKB_TAKES_POLES | IKB_TAKES_HINGES | IKB_TAKES_SLIDERS;

constexpr ikb_method lma_method =
    peer_method<lma>("kdl-lma", "Levenberg-Marquardt through an SVD; blind to limits",
                     "Orocos KDL, ChainIkSolverPos_LMA", lma_options, IKB_METHOD_ITERATIVE,
                     chain_features | IKB_TAKES_POSITION_GOALS | IKB_TAKES_ORIENTATION_GOALS);
constexpr ikb_method newton_method = peer_method<newton_with_limits>(
    "kdl-nr-jl", "Newton-Raphson with the pseudoinverse, clamped to the limits",
    "Orocos KDL, ChainIkSolverPos_NR_JL", newton_options, IKB_METHOD_ITERATIVE, chain_features);

} // namespace

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method *const methods[] = {&lma_method, &newton_method};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 2};
    return &plugin;
}
