#include "bench/report/output/document.h"

section *document_add_section(document *self, const char *title, const char *outline) {
    section *added = NEW(self->memory, section, 1);
    *added = (section){self, title, outline, unique_slug(self->memory, &self->anchors, title)};
    APPEND(self->memory, self->sections, added);
    return added;
}

static void add_block(section *self, block added) {
    added.tab = self->tab;
    APPEND(self->document->memory, self->blocks, added);
}

void section_add_text(section *self, block_kind kind, const char *text) {
    if (*text) {
        add_block(self, (block){kind, .text = text});
    }
}

void section_add_sentences(section *self, block_kind kind, text_list sentences) {
    for (int i = 0; i < sentences.count; i++) {
        section_add_text(self, kind, sentences.items[i]);
    }
}

void section_add_finding(section *self, const section *about, const char *text) {
    add_block(self, (block){BLOCK_FINDING, .text = text, .about = about});
}

static const char *file_name(const section *self, text_list *taken, const char *name) {
    arena *memory = self->document->memory;
    return unique_slug(memory, taken,
                       formatted(memory, "%.36s %s", self->anchor, name ? name : ""));
}

void section_add_table(section *self, const char *name, table *added) {
    if (added->rows.count > 0) {
        added->name = file_name(self, &self->document->table_names, name);
        APPEND(self->document->memory, self->document->tables, added);
        add_block(self, (block){BLOCK_TABLE, .table = added});
    }
}

void section_add_chart(section *self, const char *name, chart *added) {
    if (!chart_is_empty(added)) {
        added->name = file_name(self, &self->document->chart_names, name);
        APPEND(self->document->memory, self->document->charts, added);
        add_block(self, (block){BLOCK_CHART, .chart = added});
    }
}

const char *section_attach_csv(section *self, const char *name, csv_writer *write,
                               const void *data) {
    attachment added = {file_name(self, &self->document->table_names, name), write, data};
    APPEND(self->document->memory, self->document->attachments, added);
    return added.name;
}

const char *tab_opened_by(const section *self, int index) {
    const char *tab = self->blocks.items[index].tab;
    return index == 0 || tab != self->blocks.items[index - 1].tab ? tab : NULL;
}
