/* ikbench merge: the shards of a run, as one run. */
#include <signal.h>

#include "bench/cli/command.h"
#include "bench/run/record.h"
#include "bench/store/merge.h"
#include "solvers/core/error.h"

static ikb_status fill(store *into, const arguments *given, ikb_error *error) {
    text_list words = arguments_words(given);
    if (!into->is_new && record_was_begun(into->folder, words)) {
        return record_publish(into, stdout, error);
    }
    if (!into->is_new) {
        return FAIL(error, IKB_BAD_INPUT, "%s already holds a run; choose another folder",
                    into->folder);
    }
    TRY(record_begin(into->folder, words, error));
    store_begin(into);
    merge_copy(into, arguments_operands(given));
    record_command(into, words);
    TRY(store_commit(into, error));
    return record_publish(into, stdout, error);
}

static ikb_status merge(const arguments *given, ikb_error *error) {
    const char *folder = flag_text(given, "out");
    if (!folder) {
        return FAIL(error, IKB_BAD_INPUT, "merge needs --out DIR");
    }
    TRY(merge_order(arguments_operands(given), error));
    signal(SIGPIPE, SIG_IGN); /* the report is still worth writing */
    store into;
    ikb_status status = store_write(&into, folder, error);
    if (status == IKB_OK) {
        status = fill(&into, given, error);
    }
    store_close(&into);
    return status;
}

static const flag own_flags[] = {{"out", "DIR", "the folder of the merged run"}, {0}};

const command merge_command = {
    .name = "merge",
    .usage = "DIR... --out DIR",
    .summary = "Join the shards of a run",
    .details =
        "The quality figures equal those of one whole run. Timings stay with the machine that\n"
        "took them. A shard that is missing, repeated, unfinished or of another run is named.\n"
        "\n"
        "  ikbench run robots --shard 0/2 --out part-0\n"
        "  ikbench run robots --shard 1/2 --out part-1\n"
        "  ikbench merge part-0 part-1 --out whole",
    .flags = {own_flags},
    .least_operands = 1,
    .most_operands = -1,
    .run = merge};
