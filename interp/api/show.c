/* Describes what is bundled, and what is in a ruleset. */
#include "interp/api/bundled.h"
#include "interp/api/question.h"
#include "interp/report/show/catalogue.h"
#include "interp/report/show/section.h"
#include "interp/report/show/summary.h"
#include "lang/base/suggest.h"
#include "lang/base/unicode.h"
#include "lang/bytecode/disassemble.h"

#include <string.h>

/* A bundled file always has its title on a plain line, which saves compiling each one to list them. */
static const char *title_of(const bundled_file *file, arena *memory) {
    static const char opening[] = "ruleset \"";
    const char *line = strstr(file->text, opening);
    while (line && line > file->text && line[-1] != '\n') {
        line = strstr(line + 1, opening);
    }
    const char *title = line ? line + strlen(opening) : file->name;
    return arena_text(memory, title, strcspn(title, "\""));
}

muster_status muster_list(const muster_output *output) {
    report out;
    if (!api_report_open(output, USUAL_FORMS, &out)) {
        return MUSTER_FAULT;
    }
    arena memory = {0};
    LIST(catalogue_entry) entries = {0};
    for (const bundled_file *file = bundled_files; file->name && !out.text.failed; file++) {
        if (strstr(file->path, COMPANION_ENDING)) {
            continue;
        }
        catalogue_entry entry = {file->name, title_of(file, &memory), !strncmp(file->path, "stdlib", strlen("stdlib"))};
        out.text.failed = !entry.title || !ARENA_PUSH(&memory, &entries, entry);
    }
    report_catalogue(entries.items, entries.count, &out);
    arena_free(&memory);
    return api_report_close(&out);
}

static bool find_topic(const char *name, summary *about) {
    const model *rules = about->rules;
    about->family = find_named_rule(rules, name, &about->kind);
    if (about->family || (about->kind = model_find_kind(rules, name)) ||
        (about->scale = model_find_scale(rules, name))) {
        return true;
    }
    for (size_t i = 0; i < rules->dice.count; i++) {
        const model_die *die = rules->dice.items[i];
        about->die = die->where.file && same_name(name, die->name) ? die : about->die;
    }
    return about->die;
}

static void refuse_topic(const model *rules, const char *name, problems *found) {
    if (*name >= '0' && *name <= '9') {
        problem_error(found, (span){0}, "nothing in these rules cites section %s", name);
        problem_advice(found, "a shorter number, which takes in all the paragraphs beneath it");
        return;
    }
    suggestion guess = {.typed = name};
    for (size_t i = 0; i < rules->families.count; i++) {
        suggest_offer(&guess, rules->families.items[i]->name);
    }
    for (size_t i = 0; i < rules->kinds.count; i++) {
        suggest_offer(&guess, rules->kinds.items[i]->name);
    }
    for (size_t i = 0; i < rules->scales.count; i++) {
        suggest_offer(&guess, rules->scales.items[i]->name);
    }
    problem_error(found, (span){0}, "these rules have no rule, unit or scale called \"%s\"", name);
    problem_advice(found, "%s", guess.best ? guess.best : "leave the name out, to see all that they have");
}

static void write_source(const summary *about, report *out) {
    if (!about->family && about->rules->files.count) {
        const source_file *file = &about->rules->files.items[0]->source;
        unicode_put_printable(&out->text, file->text, file->length);
    }
    for (size_t i = 0; about->family && i < about->family->members.count; i++) {
        span whole = about->family->members.items[i]->whole;
        if (whole.file && summary_has_rule(about, about->family->members.items[i])) {
            unicode_put_printable(&out->text, whole.file->text + whole.start, whole.end - whole.start);
            report_end_line(out);
        }
    }
}

static void write_bytecode(const summary *about, report *out) {
    buffer text = {0};
    if (!about->family) {
        program_disassemble(about->code, &text);
    }
    for (size_t i = 0; about->family && i < about->code->functions.count; i++) {
        const model_rule *rule = about->code->functions.items[i].rule;
        if (rule && summary_has_rule(about, rule)) {
            function_disassemble(about->code, (int32_t)i, &text);
        }
    }
    report_text(out, buffer_text(&text));
    buffer_free_scratch(&text, &out->text);
}

muster_status muster_show(const muster_ruleset *rules, const char *name, muster_view view, const muster_output *output,
                          muster_problems *found) {
    summary about = {.rules = rules->rules, .code = rules->code};
    report out;
    if (!api_report_open(output, view == MUSTER_SUMMARY ? USUAL_FORMS : FORM_BIT(MUSTER_TEXT), &out)) {
        return api_status(STATUS_FAULT, found);
    }
    if (name && !find_topic(name, &about)) {
        if (view != MUSTER_BYTECODE && report_section(rules->rules, name, &out)) {
            return api_report_close(&out);
        }
        refuse_topic(rules->rules, name, &found->list);
        return api_status(STATUS_FAULT, found);
    }
    if (view != MUSTER_SUMMARY && name && !about.family) {
        problem_error(&found->list, (span){0}, "\"%s\" is not a rule, so it cannot be shown alone in this way", name);
        problem_advice(&found->list, "leave the name out, to see the whole file");
        return api_status(STATUS_FAULT, found);
    }
    if (view == MUSTER_SUMMARY) {
        report_summary(&about, &out);
    } else if (view == MUSTER_SOURCE) {
        write_source(&about, &out);
    } else {
        write_bytecode(&about, &out);
    }
    return api_report_close(&out);
}
