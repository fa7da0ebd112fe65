#include "bench/run/record.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>

#include "bench/report/report.h"
#include "bench/store/benchmark_json.h"
#include "solvers/core/error.h"

static const char *time_now(char text[32], const char *format) {
    time_t now = time(NULL);
    struct tm parts;
    strftime(text, 32, format, gmtime_r(&now, &parts));
    return text;
}

ikb_status record_fresh_folder(char folder[PATH_MAX], ikb_error *error) {
    char now[32];
    int length = snprintf(folder, PATH_MAX, "results/%s", time_now(now, "%Y-%m-%d-%H%M%S"));
    mkdir("results", 0777); /* a failure shows below */
    for (int attempt = 2; mkdir(folder, 0777) != 0; attempt++) {
        if (errno != EEXIST) {
            return FAIL(error, IKB_FAILED, "cannot make %s: %s; choose a folder with --out", folder,
                        strerror(errno));
        }
        snprintf(folder + length, PATH_MAX - (size_t)length, "-%d", attempt);
    }
    return IKB_OK;
}

/* As a shell would take it. To sqlite3_free(). */
static char *command_line(text_list words) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    sqlite3_str *line = sqlite3_str_new(NULL);
    sqlite3_str_appendall(line, "ikbench");
    for (int i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        const char *quote = word[0] && !word[strspn(word, plain)] ? "" : "'";
        sqlite3_str_appendf(line, " %s", quote);
        for (; *word; word++) {
            sqlite3_str_append(line, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
        }
        sqlite3_str_appendall(line, quote);
    }
    return sqlite3_str_finish(line);
}

void record_command(store *run, text_list command) {
    long long earlier =
        store_integer(run, "SELECT COUNT(*) FROM run WHERE key GLOB 'command*'", NULL);
    char key[32] = "command";
    if (earlier > 0) {
        snprintf(key, sizeof key, "command %lld", earlier + 1);
    } else {
        char now[32];
        store_set(run, "version", ikb_version());
        store_set(run, "started", time_now(now, "%Y-%m-%dT%H:%M:%SZ"));
    }
    char *line = command_line(command);
    store_set(run, key, line);
    sqlite3_free(line);
}

ikb_status record_publish(store *run, FILE *summary, ikb_error *error) {
    TRY(benchmark_json_write(run, error));
    TRY(report_run(run->folder, summary, error));
    fprintf(stderr, "The results are in %s\n", run->folder);
    return IKB_OK;
}
