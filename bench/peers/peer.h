/* What the peers share: turning a C++ class into an ikb_method. */
#ifndef IKBENCH_PEERS_PEER_H
#define IKBENCH_PEERS_PEER_H

#include <cmath>
#include <cstdio>
#include <stdexcept>

#include <ikbench/plugin.h>

/* A peer's constructor throws this for a task that it cannot take, though it declares its features.
 */
struct unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/* `Peer` is constructed from (task, options), and has solve(problem, answer, result). */
template <class Peer>
constexpr ikb_method peer_method(const char *name, const char *summary, const char *source,
                                 const ikb_option *options, unsigned flags, uint64_t takes) {
    ikb_method method{};
    method.size = sizeof method;
    method.name = name;
    method.summary = summary;
    method.source = source;
    method.options = options;
    method.flags = flags;
    method.takes = takes;
    method.isa = IKB_ISA_SCALAR;
    method.precision = IKB_F64;
    method.create = [](void **state, const ikb_method *, const ikb_task *task,
                       const ikb_options *given, ikb_error *error) {
        try {
            *state = new Peer(task, given);
            return IKB_OK;
        } catch (const std::exception &fault) {
            (void)std::snprintf(error->message, sizeof error->message, "%s", fault.what());
            return dynamic_cast<const unsupported *>(&fault) ? IKB_UNSUPPORTED : IKB_FAILED;
        }
    };
    method.destroy = [](void *state) { delete static_cast<Peer *>(state); };
    method.solve_one = [](void *state, const ikb_problem *problem, double *answer,
                          ikb_result *result) {
        static_cast<Peer *>(state)->solve(*problem, answer, *result);
    };
    return method;
}

/* Whether a hinge's range, or a ball's twist, covers a full turn. */
inline bool turns_fully(const ikb_joint &joint) {
    return joint.kind != IKB_SLIDER && joint.upper - joint.lower >= 2 * M_PI;
}

/* The same angle within the hinge's range, if there is one; otherwise `value` itself. */
inline double wrapped_into_range(double value, const ikb_joint &joint) {
    if (joint.kind != IKB_HINGE || (value >= joint.lower && value <= joint.upper)) {
        return value;
    }
    double turns = value > joint.upper ? -std::ceil((value - joint.upper) / (2 * M_PI))
                                       : std::ceil((joint.lower - value) / (2 * M_PI));
    double wrapped = value + 2 * M_PI * turns;
    return wrapped >= joint.lower && wrapped <= joint.upper ? wrapped : value;
}

#endif
