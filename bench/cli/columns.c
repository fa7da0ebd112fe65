/* ikbench columns: how the Python package reads a run. It writes no file. */
#include "bench/cli/report.h"

static ikb_status run(const arguments *given, ikb_error *error) {
    report_request request;
    TRY(report_request_from_flags(&request, given, error));
    const char *table_name = request.folders.items[0];
    request.folders = (text_list){request.folders.items + 1, request.folders.count - 1};
    return report_send_columns(&request, table_name, error);
}

const command columns_command = {
    .name = "columns",
    .usage = "summary|verdicts|traces|timings DIR... [--solver NAME] [--scenario NAME]",
    .flags = {filter_flags},
    .least_operands = 2,
    .most_operands = -1,
    .run = run};
