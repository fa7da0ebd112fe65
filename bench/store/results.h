/* What the passes of a run find, and how it is written. Each writer is for use inside the caller's
 * transaction. */
#ifndef IKBENCH_STORE_RESULTS_H
#define IKBENCH_STORE_RESULTS_H

#include "bench/execute/judged_answers.h"
#include "bench/execute/python/python.h"
#include "bench/store/records.h"
#include "bench/store/store.h"

/* ---- Quality ---- */

/* The verdicts, faults, motion figures and excerpts of one unit. */
void results_add_unit(store *into, int64_t variant_id, const scenario *of, const problem_set *set,
                      const judged_answers *unit, uint64_t problem_hash);
/* The motion figures of a whole recording: a tally for each. */
void results_add_recording(store *into, int64_t variant_id, const motion_tally *tallies);
bool results_have_recording(store *from, int64_t variant_id);
/* Where release 0.1 stored a problem of `set` as of unknown reachability, gives it the set's label,
 * so that every solver of the scenario has the same denominators. */
void results_relabel(store *into, int64_t scenario_id, const problem_set *set);
/* Draws the first clip of `set`. */
void results_add_sketch(store *into, int64_t variant_id, const scenario *of, const problem_set *set,
                        const double *answers);
/* False unless a stored unit spans exactly `set`. */
bool results_answer_hash(uint64_t *hash, store *from, int64_t variant_id, const problem_set *set);
uint64_t results_problems_judged(store *from, int64_t variant_id);
/* Drops a variant's rows from every table. `build`, NULL for outside answers, then begins anew. */
void results_start_again(store *into, int64_t variant_id, const char *build);
bool results_have_unit(store *from, int64_t variant_id, uint64_t first);
/* Whether a stored unit of the same span as `set` was solved on problems with another hash. */
bool results_problems_differ(store *from, int64_t scenario_id, const problem_set *set,
                             uint64_t problem_hash);
/* For the variant, and for those that share its answers. */
void results_set_lane_utilisation(store *into, int64_t variant_id, double share);
/* To free(); NULL if the solver did not crash on that problem. */
char *results_fault_cause(store *from, int64_t variant_id, uint64_t problem);
/* Gives a scenario its problem hash, once some variant has met every problem. */
void results_sum_hashes(store *into, int64_t scenario_id);

/* ---- Convergence ---- */

enum { TRACE_STEP_LIMIT = 32 };

typedef struct trace_step {
    int32_t budget;
    double ns_per_solve;
    stored_sample *samples;
} trace_step;

typedef struct trace {
    trace_step steps[TRACE_STEP_LIMIT];
    int step_count;
    size_t sample_count;
} trace;

void trace_free(trace *self);
void results_add_trace(store *into, int64_t variant_id, const trace *added);
bool results_have_trace(store *from, int64_t variant_id);

/* ---- Timing ---- */

typedef struct machine {
    char cpu[160], system[200];
    int cores;
    const char *compiler, *build, *blas;
} machine;

/* Both give the id of its row. The first gives 0 where the second adds one. */
int64_t results_find_machine(store *from, const machine *sought);
int64_t results_add_machine(store *into, const machine *added);
/* False if the machine had this warning already. */
bool results_add_warning(store *into, int64_t machine_id, const char *message);

typedef struct timed_round {
    int number; /* among the rounds that were taken together */
    size_t problems;
    int64_t repeats;
    double ns, cpu_ns, cycles, instructions; /* per solve; NaN where unknown, */
    double fastest_ns, probe_ns;             /* as are these; see schema.sql */
} timed_round;

typedef enum match { MATCH_UNKNOWN, MATCH_NO, MATCH_YES } match;

/* See python_costs in schema.sql. `runtime` is empty for other solvers. */
typedef struct python_costs {
    char runtime[PYTHON_RUNTIME_SIZE];
    double warm_up_ns, call_overhead_ns, overhead_share;
} python_costs;

typedef struct variant_timing {
    timed_round *rounds;
    int round_count;
    float *latencies;
    size_t latency_count;
    match answers_match;     /* whether the timed answers were the judged ones */
    double lane_utilisation; /* NaN if unknown */
    python_costs python;
} variant_timing;

void variant_timing_free(variant_timing *self);
/* Records why a variant has no time that counts. */
void results_set_untimed(store *into, int64_t variant_id, const char *why);
/* Records that the scenario's variants were timed in the same rounds as those of another run
 * that have this `pairing`. */
void results_set_pairing(store *into, int64_t scenario_id, int64_t pairing);
/* A round number that no timing of the scenario has yet. */
int64_t results_next_round(store *from, int64_t scenario_id);
void results_add_timing(store *into, int64_t variant_id, int64_t machine_id, int64_t first_round,
                        const variant_timing *added);

/* ---- Hardware ---- */

/* One round of `tune`, for the variant with this scenario, solver, instruction set and precision.
 */
typedef struct throughput_point {
    const char *scenario, *solver;
    ikb_isa isa;
    ikb_precision precision;
    int threads;
    bool pinned;
    size_t batch;
    bool cold; /* the caches were */
    int round;
    double ns; /* per solve */
} throughput_point;

/* Does nothing if the run has no such variant. */
void results_add_throughput_point(store *into, int64_t machine_id, const throughput_point *added);

typedef struct kernel_timing {
    const char *name;
    ikb_isa isa;
    ikb_precision precision;
    double ns, flops; /* per problem */
    double peak_flops_per_ns;
} kernel_timing;

/* Whether the machine has timed solvers, but no kernels. */
bool results_lack_kernels(store *from, int64_t machine_id);
/* Replaces the machine's kernel timings. */
void results_set_kernels(store *into, int64_t machine_id, const kernel_timing *kernels, int count);

#endif
