#include "bench/store/identity.h"

#include "scenarios/loader/task_facts.h"
#include "solvers/core/random.h"

enum { OPENING_PROBLEMS = 2000 };

uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return random_mix(hash + 1);
}

ikb_status opening_problems(problem_set *set, const scenario *from, ikb_error *error) {
    size_t frames = (size_t)from->frames;
    size_t count = frames > OPENING_PROBLEMS ? frames : OPENING_PROBLEMS / frames * frames;
    return problems_generate(set, from, 0, count < from->count ? count : from->count, error);
}

static uint64_t add_facts(uint64_t hash, fact_group group, const ikb_task *task) {
    (void)task;
    return hash_numbers(hash, group.values, (size_t)group.count);
}

uint64_t scenario_identity(const scenario *of, const problem_set *opening) {
    uint64_t hash = random_start(of->seed, of->count).state + problems_hash(opening, of);
    return task_facts_hash(hash, of, add_facts);
}
