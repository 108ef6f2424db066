/* The list of modifiers that a rulebook prints under a chart, and the other text around the tables of a page. */
#include "interp/import/importer.h"

#include <string.h>

enum { MOST_MODIFIERS = 40, LONGEST_MODIFIER = 120, LARGEST_AMOUNT = 1000 };

static const char BETWEEN[] = " \t:,.=|";

static bool read_amount(const char *text, size_t length, chart_modifier *out) {
    row_key key;
    bool good = has_sign(text) && key_read(text, length, &key) == KEY_GOOD && key.count == 1 &&
                key.parts[0].low == key.parts[0].high && llabs(key.parts[0].low) <= LARGEST_AMOUNT;
    out->amount = good ? key.parts[0].low : 0;
    return out->amount != 0;
}

bool modifier_read(importer *im, const char *text, chart_modifier *out) {
    if (strlen(text) > LONGEST_MODIFIER) {
        return false;
    }
    TAKE_ANY(&text, "- ", "* ", "• ", "· ");
    const char *end = text + strlen(text);
    const char *last = end;
    while (last > text && !strchr(BETWEEN, last[-1])) {
        last--;
    }
    size_t first = strcspn(text, BETWEEN);
    row_key key;
    if (read_amount(text, first, out)) {
        text += first + strspn(text + first, BETWEEN);
    } else if (read_amount(last, (size_t)(end - last), out) && key_read(text, first, &key) == KEY_NONE) {
        end = last;
    } else {
        return false;
    }
    while (end > text && strchr(BETWEEN, end[-1])) {
        end--;
    }
    buffer_add(&im->scratch, text, (size_t)(end - text));
    out->label = import_keep(im);
    const char *plain = import_plain(im, out->label);
    out->per = TAKE_ANY(&plain, "per ", "each ", "for each ", "for every ");
    return *out->label && key_read(out->label, strlen(out->label), &key) == KEY_NONE;
}

bool speaks_of_modifiers(importer *im, const char *text) {
    const char *plain = strlen(text) <= LONGEST_MODIFIER ? import_plain(im, text) : "";
    return strstr(plain, "modif") || strstr(plain, "drm") || strstr(plain, "factors");
}

bool chart_add_modifier(importer *im, import_chart *chart, const char *text) {
    chart_modifier made;
    if (!modifier_read(im, text, &made)) {
        return false;
    }
    bool fits = chart->modifiers.count < MOST_MODIFIERS;
    for (size_t i = 0; fits && i < chart->modifiers.count; i++) {
        fits = strcmp(name_from(im, chart->modifiers.items[i].label, ""), name_from(im, made.label, "")) != 0;
    }
    if (fits) {
        return ARENA_PUSH(&im->memory, &chart->modifiers, made);
    }
    problem_warning(&chart->found, chart->where,
                    "\"%s\" is kept as a comment: a chart takes %d modifiers, each with words of its own", text,
                    MOST_MODIFIERS);
    return ARENA_PUSH(&im->memory, &chart->notes, text);
}

void page_text(importer *im, const char *words) {
    if (*words && !(im->above && (chart_add_modifier(im, im->above, words) || speaks_of_modifiers(im, words)))) {
        im->above = NULL;
        im->lead = words;
        im->has_prose = true;
    }
}

/* A sentence in bold type, such as "Roll on the table below.", leaves the heading above it as the title. */
void page_title(importer *im, const char *words) {
    TAKE_ANY(&words, "Table: ", "Table- ");
    if (im->title && strchr(words, ' ') && words[strlen(words) - 1] == '.' &&
        TAKE_ANY(&(const char *){words}, "Roll ")) {
        page_text(im, words);
        return;
    }
    im->above = speaks_of_modifiers(im, words) ? im->above : NULL;
    im->title = *words ? words : NULL;
    im->lead = NULL;
}
