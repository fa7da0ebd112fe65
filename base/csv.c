#include "base/csv.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

void csv_write_name(FILE *out, const char *owner, const char *part) {
    size_t length = strlen(owner);
    bool quoted = strpbrk(owner, ",;\"\t\r\n") || *owner == '#' || *owner == '%' ||
                  (length > 0 && (*owner == ' ' || owner[length - 1] == ' '));
    fputs(quoted ? "\"" : "", out);
    fputs(*owner && strchr("=+-@\t\r", *owner) ? "'" : "", out);
    for (const char *at = owner; *at; at++) {
        fputs(*at == '"' ? "\"" : "", out);
        fputc(*at, out);
    }
    fprintf(out, "%s%s%s", part ? "." : "", part ? part : "", quoted ? "\"" : "");
}

void csv_write_text(FILE *out, const char *text) {
    csv_write_name(out, text, NULL);
}

void csv_write_measure(FILE *out, double value) {
    char text[NUMBER_TEXT_SIZE];
    if (value == rint(value) && fabs(value) < 1e15) {
        fprintf(out, "%lld", (long long)value);
    } else if (!isnan(value)) {
        fputs(number_to_text(text, value), out);
    }
}

void csv_write_numbers(FILE *out, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        char number[NUMBER_TEXT_SIZE];
        fputc(',', out);
        fputs(number_to_text(number, values[i]), out);
    }
}
