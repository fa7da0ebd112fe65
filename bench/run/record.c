#include "bench/run/record.h"

#include <errno.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/output_file.h"
#include "base/text.h"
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

static const char *shell_quoted(arena *memory, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=:,./@%";
    if (word[0] && !word[strspn(word, plain)]) {
        return word;
    }
    const char *quoted = "'";
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1) {
        quoted = formatted(memory, "%s%.*s'\\''", quoted, (int)(quote - word), word);
    }
    return formatted(memory, "%s%s'", quoted, word);
}

static const char *command_line(arena *memory, text_list words) {
    text_list line = {0};
    APPEND(memory, line, "ikbench");
    for (int i = 0; i < words.count; i++) {
        APPEND(memory, line, shell_quoted(memory, words.items[i]));
    }
    return joined(memory, line, " ");
}

void record_command(store *run, text_list command) {
    int earlier = store_command_count(run);
    char key[32] = "command";
    if (earlier > 0) {
        snprintf(key, sizeof key, "command %d", earlier + 1);
    } else {
        char now[32];
        store_set(run, "version", ikb_version());
        store_set(run, "started", time_now(now, "%Y-%m-%dT%H:%M:%SZ"));
    }
    arena memory = {0};
    store_set(run, key, command_line(&memory, command));
    arena_free(memory);
}

static const char NOTE[] = ".unfinished";

ikb_status record_begin(const char *folder, text_list command, ikb_error *error) {
    output_file note;
    TRY(output_open_in(&note, folder, NOTE, "", error));
    arena memory = {0};
    fputs(command_line(&memory, command), note.out);
    arena_free(memory);
    return output_close(&note, IKB_OK, error);
}

bool record_was_begun(const char *folder, text_list command) {
    arena memory = {0};
    char *noted;
    size_t length;
    const char *path = formatted(&memory, "%s/%s", folder, NOTE);
    bool same = bytes_read_file(&noted, &length, path, NULL) == IKB_OK &&
                strcmp(noted, command_line(&memory, command)) == 0;
    free(noted);
    arena_free(memory);
    return same;
}

void record_end(const char *folder) {
    char *path = formatted(NULL, "%s/%s", folder, NOTE);
    unlink(path);
    free(path);
}

ikb_status record_publish(store *run, FILE *summary, ikb_error *error) {
    TRY(benchmark_json_write(run, error));
    TRY(report_run(run->folder, summary, error));
    record_end(run->folder);
    fprintf(stderr, "The results are in %s\n", run->folder);
    return IKB_OK;
}
