/* Settles what is rolled on a chart: what was asked for, or what its heading or title says, or what its keys imply.
 * Dice are read whole or refused, since a part of "4d6 drop lowest" gives the wrong odds. */
#include "interp/import/importer.h"

#include <string.h>

/* `2d6`, `d%`, `d(66)`, `4dF`, or `2W6` as German has it. */
static bool is_die(const char *at) {
    size_t count = strspn(at, DIGITS);
    const char *faces = at + count + 1;
    if (at[count] != 'd' && at[count] != 'w') {
        return false;
    }
    size_t marking = !count ? 0 : *faces == 'f' ? 1 : !strncmp(faces, "av", 2) ? 2 : 0;
    return is_digit(*faces) || *faces == '%' || (*faces == '(' && is_digit(faces[1])) ||
           (marking && !is_letter(faces[marking]));
}

const char *find_die(const char *plain) {
    for (const char *at = plain; *at; at++) {
        bool after_times = at - plain > 1 && at[-1] == 'x' && !is_letter(at[-2]);
        if ((at == plain || after_times || !(is_letter(at[-1]) || is_digit(at[-1]))) && is_die(at)) {
            return at;
        }
    }
    return NULL;
}

static const char *plain_start(const char *text, char plain[MOST_KEY_BYTES + 1]) {
    size_t length = strnlen(text, MOST_KEY_BYTES);
    make_plain(text, length, plain);
    return plain;
}

bool begins_with_dice(const char *text) {
    char plain[MOST_KEY_BYTES + 1];
    const char *at = plain_start(text, plain);
    TAKE_ANY(&at, "roll", "dice", "die", "throw", "score", "best of", "highest of", "worst of", "lowest of");
    at += strspn(at, " :(");
    const char *die = find_die(at);
    return die && at + strspn(at, DIGITS " +-*x") >= die;
}

bool heads_rolls(const char *text) {
    char plain[MOST_KEY_BYTES + 1];
    char *word = (char *)plain_start(text, plain);
    for (bool more = true; more; word += strlen(word) + 1) {
        size_t length = strcspn(word, " .:(");
        more = word[length] != 0;
        word[length] = 0;
        if (is_among(word, " roll rolls rolled die dice throw dr wurf würfel dé dés jet dado dados tirada worp ")) {
            return true;
        }
    }
    return begins_with_dice(text);
}

static bool speaks_of_dice(const char *plain, size_t length) {
    static const char *const words[] = {
        "highest",  "lowest",    "reroll",  "re-roll",  "explod",   "with adv", "with dis", "halve",    "half a",
        "half of",  "half d",    "doubled", "divided",  "multipl",  "ignor",    "discard",  "subtract", "open-end",
        "open end", "keep best", "best of", "worst of", "take the", "drop the", "keep the", "drop low", "drop high"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        const char *found = strstr(plain, words[i]);
        if (found && found < plain + length) {
            return true;
        }
    }
    return false;
}

/* Where the formula around a die begins: "10 + d6", "(d6 + 1) * 2", "best of 2d6". Not at "Table 3 - d6". */
static const char *formula_start(const char *plain, const char *die) {
    static const char *const openings[] = {"highest of ", "higher of ", "best of ",  "lowest of ",  "lower of ",
                                           "worst of ",   "exploding ", "round_up(", "round_down(", "round("};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        size_t length = strlen(openings[i]);
        if ((size_t)(die - plain) >= length && !strncmp(die - length, openings[i], length)) {
            return die - length;
        }
    }
    const char *start = die;
    bool joined = false;
    for (const char *at = die; at > plain && (strchr(DIGITS " (+*x/", at[-1]) || (at[-1] == '-' && *at != ' ')); at--) {
        joined |= strchr("+*x/-", at[-1]) != NULL;
        bool begins_word = at - 1 == plain || !(is_letter(at[-2]) || is_digit(at[-2]));
        if (is_digit(at[-1]) && begins_word && (joined || at - 1 == plain)) {
            start = at - 1;
        } else if (at[-1] == '(' && start == at) {
            const char *close = strchr(die, ')');
            start = close && TAKE_ANY(&close, ")*", ") *", ")x", ") x", ")/", ") /", ")+", ") +") ? at - 1 : start;
        }
    }
    return start;
}

static bool refuse_dice(importer *im, span where, const char *whose, const char *text) {
    problem_error(im->found, where, "%s \"%s\" cannot be read whole as dice", whose, import_excerpt(im, text));
    if (strchr(text, '/')) {
        problem_detail(im->found, "A division must say which way to round, as in \"d6/2 rounded up\".");
    }
    problem_advice(im->found, "name the dice as in --dice 2d6, --dice 4d6kh3 or --dice 'round_up(d6 / 2)'.");
    return false;
}

/* "2d6 + morale" has an input. In a title, a dash only parts one phrase from the next. */
static void take_addend(importer *im, import_chart *chart, const char **at, bool in_heading) {
    const char *words = *at;
    bool adds = TAKE_ANY(&words, "+/-", "+", "plus ");
    if ((adds || (in_heading && TAKE_ANY(&words, "-", "minus "))) && !find_die(words) &&
        !is_digit(words[strspn(words, " ")])) {
        size_t length = strcspn(words, "):;");
        buffer_add(&im->scratch, words, length);
        chart->addend = name_from(im, import_keep(im), "modifier");
        chart->subtracted = !adds;
        *at = words + length;
    }
}

static bool read_mentioned(importer *im, import_chart *chart, const char *plain, bool in_heading) {
    const char *die = find_die(plain);
    if (!die) {
        return false;
    }
    const char *start = formula_start(plain, die);
    const char *at = start;
    if (!formula_read(im, chart, &at, false, &chart->dice) || at <= die) {
        return false;
    }
    bool whole = !speaks_of_dice(plain, (size_t)(start - plain)) && !speaks_of_dice(at, strlen(at));
    const char *condition = at;
    whole &= !strpbrk(chart->dice.text, "+-") || !TAKE_ANY(&condition, "per ", "for ", "if ", "when ");
    take_addend(im, chart, &at, in_heading);
    at += *at == 's' && !is_letter(at[1]);
    const char *next = at + strspn(at, " ");
    return whole && !is_letter(*at) && !is_digit(*at) && !find_die(at) && !(*next && strchr("+*/^<>=!", *next)) &&
           !take(&next, "x ");
}

static bool take_mentioned(importer *im, import_chart *chart, const char *text, span where, bool in_heading) {
    if (!read_mentioned(im, chart, import_plain(im, text), in_heading)) {
        return refuse_dice(im, where, in_heading ? "the heading" : "the title", text);
    }
    if (chart->addend) {
        problem_warning(im->found, where, "\"%s\" is read as %s and an input called \"%s\"", import_excerpt(im, text),
                        chart->dice.text, chart->addend);
    }
    return true;
}

bool take_formula(importer *im, import_chart *chart, const char *text, bool as_foundry, dice_formula *out) {
    const char *at = import_plain(im, text);
    return formula_read(im, chart, &at, as_foundry, out) && !at[strspn(at, " ")];
}

static bool take_foundry_formula(importer *im, import_chart *chart) {
    if (!take_formula(im, chart, chart->dice_heading.text, true, &chart->dice)) {
        return refuse_dice(im, chart->where, "the formula", chart->dice_heading.text);
    }
    for (size_t i = 0; i < chart->inputs.count; i++) {
        problem_warning(im->found, chart->where, "the formula of \"%s\" reads @%s, which becomes an input",
                        import_excerpt(im, chart->title), chart->inputs.items[i]);
        problem_detail(im->found,
                       "It is 0 unless it is given. A roll that has no result is thrown again, as in Foundry.");
    }
    return true;
}

/* Prose may mention dice for any reason, so they count only if they reach from the first row to the last. */
static bool take_from_lead(importer *im, import_chart *chart) {
    enum { MOST_TRIED = 8 };
    const char *at = chart->lead ? import_plain(im, chart->lead) : "";
    for (int tried = 0; tried < MOST_TRIED && (at = find_die(at)); tried++) {
        size_t length = strcspn(at, ".;:");
        buffer_add(&im->scratch, at, length);
        at += strcspn(at, " ");
        bool fits = read_mentioned(im, chart, import_keep(im), false);
        key_range rolled = chart->dice.range;
        key_range keys = key_extent(chart);
        fits &=
            (keys.low == rolled.low || keys.low == -OPEN_END) && (keys.high == rolled.high || keys.high == OPEN_END);
        for (size_t i = 0; fits && !chart->addend && i < chart->rows.count; i++) {
            key_range row = chart->rows.items[i].keys.items[0];
            fits = row.low <= rolled.high && row.high >= rolled.low;
        }
        if (fits) {
            problem_warning(im->found, chart->where, "%s is taken from the words above %s", chart->dice.text,
                            import_place(im, &chart->rows.items[0].key));
            return true;
        }
        chart->addend = NULL;
    }
    return false;
}

bool settle_chart_dice(importer *im, import_chart *chart) {
    const char *heading = chart->dice_heading.text;
    bool in_heading = heading && find_die(import_plain(im, heading));
    const char *named = im->asked.dice ? im->asked.dice : in_heading ? heading : chart->title;
    named = named ? named : "";
    const char *plain = import_plain(im, named);
    if (find_die(plain) && rolls_from_grid(im, chart, plain)) {
        return true;
    }
    if (im->asked.dice) {
        return take_formula(im, chart, named, false, &chart->dice) || refuse_dice(im, (span){0}, "the formula", named);
    }
    if (chart->source == SOURCE_FOUNDRY) {
        return take_foundry_formula(im, chart);
    }
    if (find_die(plain)) {
        return take_mentioned(im, chart, named, in_heading ? chart->dice_heading.where : chart->where, in_heading);
    }
    return take_from_lead(im, chart) || infer_dice(im, chart);
}
