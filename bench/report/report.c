#include "bench/report/report.h"

#include "bench/report/content/findings.h"
#include "bench/report/content/tables.h"
#include "bench/report/output/files.h"
#include "bench/report/output/terminal.h"
#include "solvers/support/error.h"

static void print_sentences(FILE *out, word_list sentences) {
    for (int i = 0; i < sentences.count; i++) {
        terminal_paragraph(out, sentences.items[i]);
    }
}

static ikb_status write_report(results *all, const char *folder, FILE *out, ikb_error *error) {
    output_file file;
    TRY(output_open(&file, all->memory, folder, "summary", ".csv", error));
    table_write_csv(file.out, summary_table(all));
    TRY(output_close(&file, error));
    for (int i = 0; out && i < all->scenarios.count; i++) {
        ranking ranks = rank_scenario(all->scenarios.items[i]);
        terminal_heading(out, ranks.scenario->title, scenario_outline(ranks.scenario));
        terminal_table(out, ranking_table(&ranks));
        print_sentences(out, scenario_findings(all, &ranks));
        print_sentences(out, scenario_faults(&ranks));
        print_sentences(out, scenario_remarks(&ranks));
    }
    if (out) {
        print_sentences(out, run_cautions(all));
    }
    return results_check(all, error);
}

ikb_status report_run(const char *folder, FILE *terminal, ikb_error *error) {
    arena memory = {0};
    results all;
    ikb_status status =
        results_read(&all, &memory, (word_list){&folder, 1}, (results_filter){0}, error);
    if (status == IKB_OK) {
        status = write_report(&all, folder, terminal, error);
    }
    results_close(&all);
    arena_free(&memory);
    return status;
}
