/* Messages for English that a rulebook would print, where the language has a sign or a rule: "at least 3". */
#include "lang/base/unicode.h"
#include "lang/syntax/errors/mistakes.h"

typedef struct {
    const char *words; /* Each has a space on both sides. */
    const char *in_sum, *in_key;
} phrase;

static const phrase phrases[] = {
    {" greater more higher above over exceeds ", "write \">\", as in: lost > 3", "write it like this: over 3"},
    {" less fewer lower below under ", "write \"<\", as in: lost < 3", "write it like this: under 3"},
    {" least ", "write \">=\", as in: lost >= 3", "write it like this: 3 or more"},
    {" most ", "write \"<=\", as in: lost <= 3", "write it like this: 3 or less"},
    {" between ", "write a range, as in: lost in 2..4", "write it like this: 2-4"},
    {" equal equals ", "write \"=\".", NULL},
    {" but ", "write \"and\".", NULL},
    {" plus ", "write \"+\".", NULL},
    {" minus ", "write \"-\".", NULL},
    {" times multiplied ", "write \"*\".", NULL},
    {" divided ", "write \"/\".", NULL},
    {" of ", "multiply or divide, as in: 50% * figures, or: figures / 2", NULL},
    {" rounded rounding ", "write it like this: round_up(figures / 2), or: round_down(figures / 2)", NULL},
    {" reroll rerolling ", "put \"use rerolls\" at the top. \"muster show rerolls\" lists what that brings.", NULL},
    {" drop dropping ", "say how many to drop, as in: 4d6dl1", NULL},
    {" keep keeping best ", "say how many to keep, as in: 4d6kh3", NULL},
    {" exploding explode ", "put \"!\" after the dice, as in: 2d6!", NULL},
    {" inch inches cm ", "write the number alone.", "write the number alone."},
};

static const phrase *phrase_of(const mistake *m, const token *word) {
    char spelt[sizeof " multiplied "] = " ";
    size_t length = word->end - word->start;
    if (length + sizeof "  " > sizeof spelt) {
        return NULL;
    }
    for (size_t i = 0; i < length; i++) {
        spelt[1 + i] = ascii_lower(m->where.file->text[word->start + i]);
    }
    spelt[1 + length] = ' ';
    for (size_t i = 0; i < COUNT_OF(phrases); i++) {
        if (strstr(phrases[i].words, spelt)) {
            return &phrases[i];
        }
    }
    return NULL;
}

static bool is_key(const mistake *m) {
    for (const token *earlier = m->first; earlier < m->here; earlier++) {
        if (earlier->kind == T_BAR && earlier != m->first) {
            return false;
        }
    }
    return m->here->in_row;
}

/* `enemy higher` and `out of ammo` are more likely names that lack their `_`. */
static bool is_part_of_name(const mistake *m, const token *word) {
    if (m->previous->kind != T_NAME) {
        return false;
    }
    if (word->kind == T_OF) {
        return !spells(m, m->previous, "half") && !spells(m, m->previous, "third") &&
               !spells(m, m->previous, "quarter");
    }
    return token_ends_line(word + 1) || word[1].kind == T_OPEN;
}

/* After `is`, or at the start of a key, the first word of a phrase passes for a name. */
static bool uses_phrase(const mistake *m) {
    bool in_key = is_key(m);
    bool begun = m->previous->kind == T_NAME && (m->previous == m->first ? in_key : m->previous[-1].kind == T_IS);
    const token *first = begun && (phrase_of(m, m->previous) || spells(m, m->previous, "at")) ? m->previous : m->here;
    const token *word = first + spells(m, first, "at");
    const phrase *found = phrase_of(m, word);
    const char *advice = !found ? NULL : in_key ? found->in_key : m->here->in_row ? NULL : found->in_sum;
    if (!advice || is_part_of_name(m, word)) {
        return false;
    }
    span where = span_join(span_of(m, first), span_of(m, word + spells(m, word + 1, "than")));
    return advise_on(m, where, advice, "rules do not use the word%s \"%.*s\" %s", where.end == first->end ? "" : "s",
                     QUOTED(where), in_key ? "in a row's key" : "in this way");
}

static bool is_and_up(const token *number) {
    return number->kind == T_NUMBER && number[1].kind == T_PLUS && number[1].start == number->end;
}

static bool needs_score(const mistake *m) {
    const token *number = m->previous->kind == T_PLUS && m->previous != m->first ? m->previous - 1 : m->here;
    if (m->here->in_row || !is_and_up(number) || (number == m->here && !token_is(m->previous->kind, ENDS_VALUE))) {
        return false;
    }
    span where = span_join(span_of(m, number), span_of(m, number + 1));
    if (parse_error(m->p, where, "%.*s can only be the key of a row", QUOTED(where))) {
        problem_advice(m->p->found, "write the number alone, and compare with it, as in: d6 >= %.*s",
                       QUOTED(span_of(m, number)));
    }
    return true;
}

static bool says_roll(const mistake *m) {
    const token *die = m->here + (m->here->kind == T_NUMBER);
    return die->kind == T_FACES && spells(m, m->previous, "roll") && m->first->kind != T_CHART &&
           advise_on(m, m->before,
                     m->previous == m->first && !m->here->in_row ? "keep the throw, as in: let score = 2d6"
                                                                 : "write the dice alone, as in: 2d6",
                     "dice are thrown without the word \"%.*s\"", QUOTED(m->before));
}

bool explain_english(const mistake *m) {
    bool lacks_quotes = (m->first->kind == T_SAY || m->first->kind == T_REFUSE) && m->previous == m->first + 1;
    if (m->here == m->first || lacks_quotes) {
        return false;
    }
    if (m->here->kind == T_IF && m->expected[T_WHERE]) {
        return advise_on(m, m->where, "write \"where\", as in: count(d in 10d6 where d >= 4)",
                         "\"if\" cannot pick some of them out");
    }
    bool after_sum = m->expected[T_TIMES] && token_is(m->previous->kind, ENDS_VALUE);
    return says_roll(m) || needs_score(m) || (after_sum && !token_ends_line(m->here) && uses_phrase(m));
}
