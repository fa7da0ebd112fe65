/* A plugin whose solver hands back its start, with one planted flaw for each choice of `flaw`.
 * The variable FLAWED_DECLARATION spoils what the plugin declares instead. */
#include <stdlib.h>
#include <unistd.h>

#include <ikbench/plugin.h>

#define FLAWS                                                                                      \
    "none|silent|overruns|limits|boasts|remembers|positional|clears|shares|spreads|overspends|"    \
    "leaks|moves|degenerate|crashes|hangs|exits|refuses"

/* clang-format off */
enum flaw {
    NONE, SILENT, OVERRUNS, LIMITS, BOASTS, REMEMBERS, POSITIONAL, CLEARS, SHARES, SPREADS,
    OVERSPENDS, LEAKS, MOVES, DEGENERATE, CRASHES, HANGS, EXITS, REFUSES
};
/* clang-format on */

typedef struct solver {
    const ikb_task *task;
    enum flaw flaw;
    int serial, calls;
    void **hoard;
} solver;

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *options, ikb_error *error) {
    (void)method;
    static _Atomic int serial;
    enum flaw flaw = (enum flaw)ikb_option_value(options, "flaw");
    solver *self = flaw == REFUSES ? NULL : malloc(sizeof *self);
    if (!self) {
        *error = (ikb_error){"takes no task"};
        return IKB_UNSUPPORTED;
    }
    *self = (solver){task, flaw, serial++};
    *state = self;
    return IKB_OK;
}

static void destroy(void *state) {
    solver *self = state;
    while (self->hoard) {
        void **earlier = *self->hoard;
        free(self->hoard);
        self->hoard = earlier;
    }
    free(self);
}

static void misbehave(solver *self) {
    void **block = self->flaw == LEAKS ? malloc(4096) : NULL;
    if (block) {
        *block = self->hoard;
        self->hoard = block;
    }
    if (self->flaw == CRASHES) {
        abort();
    }
    if (self->flaw == EXITS) {
        _exit(0);
    }
    while (self->flaw == HANGS) {
        pause();
    }
}

static void answer_one(const solver *self, const ikb_batch *batch, size_t row, bool after_nan) {
    size_t size = (size_t)ikb_rig_pose_size(ikb_task_rig(self->task));
    double *answer = batch->answers + row * size;
    if (self->flaw == CLEARS) {
        memset(answer, 0, size * sizeof *answer);
    }
    memmove(answer, batch->starts + row * size, (size - (self->flaw == SILENT)) * sizeof *answer);
    const double *target = batch->targets[row].position;
    bool at_root = target[0] == 0 && target[1] == 0 && target[2] == 0;
    const double shifts[REFUSES] = {[LIMITS] = 100,
                                    [REMEMBERS] = 1e-9 * self->calls,
                                    [POSITIONAL] = 1e-9 * (double)row,
                                    [SHARES] = 1e-9 * self->serial,
                                    [SPREADS] = after_nan ? NAN : 0,
                                    [MOVES] = 0.01,
                                    [DEGENERATE] = at_root ? NAN : 0};
    answer[0] += shifts[self->flaw];
    batch->results[row] = (ikb_result){self->flaw == OVERSPENDS ? 9 : 0, 1, self->flaw == BOASTS};
}

static void solve_batch(void *state, const ikb_batch *batch) {
    solver *self = state;
    misbehave(self);
    bool after_nan = false;
    for (size_t row = 0; row < batch->count; row++) {
        after_nan = after_nan || isnan(batch->targets[row].position[0]);
        answer_one(self, batch, row, after_nan);
    }
    /* Only the checker's whole batch has a row to spare. */
    if (self->flaw == OVERRUNS && batch->count == 35) {
        batch->results[batch->count].solved = 0;
    }
    self->calls++;
}

const ikb_plugin *ikb_plugin_entry(void) {
    static ikb_option options[] = {
        {"flaw", IKB_OPTION_CHOICE, NONE, 0, 0, "what to get wrong", FLAWS}, {0}};
    static ikb_method method = {.size = sizeof method,
                                .name = "flawed",
                                .summary = "a | b_c",
                                .options = options,
                                .flags = IKB_METHOD_ITERATIVE,
                                .create = create,
                                .destroy = destroy,
                                .solve_batch = solve_batch};
    static const ikb_method *const methods[] = {&method, &method};
    static ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 1};
    const char *spoil = getenv("FLAWED_DECLARATION");
    spoil = spoil ? spoil : "";
    plugin.version += strcmp(spoil, "newer") == 0;
    plugin.method_count += strcmp(spoil, "twice") == 0;
    method.size = strcmp(spoil, "unsized") == 0 ? 0 : method.size;
    method.name = strncmp(spoil, "name=", 5) == 0 ? spoil + 5 : method.name;
    method.solve_batch = strcmp(spoil, "idle") == 0 ? NULL : solve_batch;
    options->initial = strcmp(spoil, "option") == 0 ? 99 : NONE;
    return strcmp(spoil, "null") == 0 ? NULL : &plugin;
}
