#include "bench/report/report.h"

#include "bench/report/content/contents.h"
#include "bench/report/content/findings.h"
#include "bench/report/content/tables.h"
#include "bench/report/output/terminal.h"
#include "solvers/core/error.h"

/* A terminal has room for the first few figures. */
static void print_motion(FILE *out, table *motion) {
    enum { COLUMNS = 5 };
    if (motion->rows.count > 0) {
        motion->columns.count = motion->columns.count < COLUMNS ? motion->columns.count : COLUMNS;
        fputc('\n', out);
        terminal_table(out, motion);
    }
}

static void print_summary(FILE *out, const results *all, const ranking *rankings) {
    for (int i = 0; i < all->scenarios.count; i++) {
        const ranking *ranks = &rankings[i];
        terminal_heading(out, ranks->scenario->title, scenario_outline(ranks->scenario));
        terminal_table(out, ranking_table(ranks));
        print_motion(out, motion_table(all, ranks));
        terminal_paragraphs(out, scenario_findings(all, ranks));
        terminal_paragraphs(out, scenario_faults(ranks));
        terminal_paragraphs(out, scenario_remarks(ranks));
    }
    fputs("\n* marks the fastest of those with the best solve rate, or one comparable to it. Times "
          "are per solve,\nin a batch. Brackets hold 95% intervals.\n",
          out);
    terminal_paragraphs(out, run_cautions(all));
    fflush(out);
}

static ikb_status write_results(const results *all, const report_request *request,
                                ikb_error *error) {
    ranking *rankings = NEW(all->memory, ranking, all->scenarios.count);
    for (int i = 0; i < all->scenarios.count; i++) {
        rankings[i] = rank_scenario(all->scenarios.items[i]);
    }
    document contents;
    report_contents(&contents, all, rankings);
    TRY(results_check(all, error));
    ikb_status status = document_publish(&contents, request->output, error);
    if (request->terminal) {
        print_summary(request->terminal, all, rankings);
    }
    return status;
}

ikb_status report_write(const report_request *request, ikb_error *error) {
    arena memory = {0};
    results all;
    ikb_status status = results_read(&all, &memory, request->folders, request->filter, error);
    if (status == IKB_OK) {
        status = write_results(&all, request, error);
    }
    results_close(&all);
    arena_free(memory);
    return status;
}

ikb_status report_run(const char *folder, FILE *terminal, ikb_error *error) {
    report_request request = {{&folder, 1}, .output.folder = folder, .terminal = terminal};
    return report_write(&request, error);
}
