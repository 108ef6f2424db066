/* Translates the dice of other tools (Roll20, Foundry, chat bots) and of rulebooks into ours. */
#include "lang/base/buffer.h"
#include "lang/base/list.h"
#include "lang/base/unicode.h"
#include "lang/syntax/errors/advice.h"

#include <string.h>

enum { MOST_PIECE_BYTES = 9 };

/* `10d6cs>=4` is cut into 10, d, 6, cs, >= and 4. Any piece may be empty. */
enum { COUNT, LETTER, FACES, SUFFIX, SIGN, NUMBER, PIECES };
typedef char dice_pieces[PIECES][MOST_PIECE_BYTES + 1];

typedef enum { WITH_NOTHING, WITH_NUMBER, WITH_TEST } suffix_tail;

/* In `ours`, @ is the dice, $ one of them, # the number and ? the test. The first row that fits is used. */
static const struct {
    const char *suffixes; /* Each has a space on both sides. */
    suffix_tail tail;
    const char *ours, *detail;
} translations[] = {
    {" x ", WITH_NUMBER, "@ * #", "That multiplies the total. Dice whose top face is thrown again are written d6!."},
    {" x e ex xo ", WITH_NOTHING, "@!", NULL},
    {" x e ex xo ", WITH_TEST, "@!", "Only the top face can explode. For other faces, write a check with \"while\"."},
    {" r ro rr ", WITH_TEST, "sum(d in @: if d ? { $ } else { d })",
     "That throws each such die again once. \"muster show rerolls\" lists other ways."},
    {" cs cf s f t ", WITH_TEST, "count(d in @ where d ?)", NULL},
    {" d ", WITH_NUMBER, "@dl#", NULL},
    {" b h ", WITH_NUMBER, "@kh#", NULL},
    {" w l ", WITH_NUMBER, "@kl#", NULL},
    {" min mi ", WITH_NUMBER, "sum(d in @: max(d, #))", NULL},
    {" max ma ", WITH_NUMBER, "sum(d in @: min(d, #))", NULL},
    {" k kh kl dl dh ", WITH_NUMBER, "@%#", NULL},
    {"  ", WITH_NOTHING, "@", NULL},
};

/* Gives where the dice end, or NULL if a piece is too long. */
static const char *cut_dice(const char *at, dice_pieces pieces) {
    static const char digits[] = "0123456789";
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    static const char *const alphabets[PIECES] = {digits, "dDwW", digits, letters, "<>=", digits};
    for (int piece = 0; piece < PIECES; piece++) {
        size_t length = piece == SIGN && !*pieces[SUFFIX] ? 0 : strspn(at, alphabets[piece]);
        if (length > MOST_PIECE_BYTES) {
            return NULL;
        }
        for (size_t i = 0; i < length; i++, at++) {
            pieces[piece][i] = ascii_lower(*at);
        }
    }
    return at;
}

static void put_translation(buffer *out, const char *ours, dice_pieces pieces) {
    const char *sign = *pieces[SIGN] ? pieces[SIGN] : *pieces[SUFFIX] == 'r' ? "=" : ">=";
    for (; *ours; ours++) {
        if (*ours == '@' || *ours == '$') {
            const char *count = *pieces[COUNT] ? pieces[COUNT] : "1";
            buffer_format(out, "%sd%s", *ours == '@' ? count : "", *pieces[FACES] ? pieces[FACES] : "6");
        } else if (*ours == '?') {
            buffer_format(out, "%s %s", sign, pieces[NUMBER]);
        } else if (*ours == '#' || *ours == '%') {
            buffer_put(out, pieces[*ours == '#' ? NUMBER : SUFFIX]);
        } else {
            buffer_add(out, ours, 1);
        }
    }
}

bool advise_on_dice(problems *found, span word) {
    dice_pieces pieces = {""};
    const char *start = word.file->text + word.start;
    const char *end = cut_dice(start, pieces);
    if (!end || (size_t)(end - start) < word.end - word.start || strlen(pieces[LETTER]) != 1) {
        return false;
    }
    if (*pieces[LETTER] == 'd' && !*pieces[FACES] && (!strcmp(pieces[SUFFIX], "f") || !strcmp(pieces[SUFFIX], "av"))) {
        advise_line(found, word, "%sd%s", *pieces[COUNT] ? pieces[COUNT] : "1", *pieces[SUFFIX] == 'f' ? "F" : "Av");
        return true;
    }
    if (!*pieces[FACES] && (!*pieces[COUNT] || *pieces[SUFFIX])) {
        return false; /* An ordinary name, such as "wounds". But 3d is three d6. */
    }
    buffer spaced = SHORT_BUFFER;
    buffer_format(&spaced, " %s ", pieces[SUFFIX]);
    for (size_t i = 0; i < COUNT_OF(translations); i++) {
        suffix_tail tail = translations[i].tail;
        if (strstr(translations[i].suffixes, buffer_text(&spaced)) && (tail == WITH_NOTHING) == !*pieces[NUMBER] &&
            (tail == WITH_TEST || !*pieces[SIGN])) {
            buffer ours = SHORT_BUFFER;
            put_translation(&ours, translations[i].ours, pieces);
            word.end = word.start + (uint32_t)(end - start);
            advise_line(found, word, "%s", buffer_text(&ours));
            if (translations[i].detail) {
                problem_detail(found, "%s", translations[i].detail);
            }
            return true;
        }
    }
    return false;
}
