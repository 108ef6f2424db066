/* The report after a battle or a campaign. */
#include "interp/report/game/play.h"

#include "interp/report/game/document.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_UNITS_IN_SUMMARY = 40, FEWEST_DICE_JUDGED = 5 };

static const char *name_in(const unit_story *story) {
    return story->unit ? story->name : "The game";
}

static bool is_side(const story_field *field, const unit_story *story) {
    return *story->side && same_name(field->label, "side");
}

/* How far the total is from what was to be expected, in standard deviations. */
static double luck_score(const side_luck *luck) {
    return luck->variance > 0 ? (luck->total - luck->expected) / sqrt(luck->variance) : 0;
}

/* ---- JSON ---- */

static void write_fields_json(const char *key, const story_fields *fields, report *out) {
    json_open_array(out, key);
    for (size_t i = 0; i < fields->count; i++) {
        json_open_object(out, NULL);
        json_text(out, "label", fields->items[i].label);
        if (fields->items[i].from) {
            json_text(out, "from", fields->items[i].from);
        }
        json_text(out, fields->items[i].from ? "to" : "text", fields->items[i].to);
        json_close(out);
    }
    json_close(out);
}

static void write_unit_json(const unit_story *story, report *out) {
    json_open_object(out, NULL);
    json_text(out, "name", story->unit ? story->name : NULL);
    json_text(out, "side", *story->side ? story->side : NULL);
    json_flag(out, "left", story->left);
    write_fields_json("shown", &story->standing, out);
    write_fields_json("changes", &story->changes, out);
    write_fields_json("afterwards", &story->lasting, out);
    json_open_array(out, "tests");
    for (size_t i = 0; i < story->tests.count; i++) {
        json_open_object(out, NULL);
        json_whole(out, "turn", story->tests.items[i].turn);
        json_text(out, "check", story->tests.items[i].check);
        json_text(out, "result", story->tests.items[i].result);
        json_close(out);
    }
    json_close(out);
    json_close(out);
}

void json_battles(const campaign *story, report *out) {
    json_open_rows(out, "battles");
    for (size_t b = 0; b < story->count; b++) {
        const battle_story *battle = &story->items[b];
        json_open_object(out, NULL);
        json_whole(out, "battle", battle->number);
        json_whole(out, "turns", battle->turns);
        json_flag(out, "over", battle->over);
        json_whole(out, "unrecorded", (long long)battle->unrecorded);
        json_open_rows(out, "units");
        for (size_t i = 0; i < battle->units.count; i++) {
            write_unit_json(&battle->units.items[i], out);
        }
        json_close(out);
        json_open_array(out, "luck");
        for (size_t i = 0; i < battle->luck.count; i++) {
            const side_luck *luck = &battle->luck.items[i];
            json_open_object(out, NULL);
            json_text(out, "side", *luck->side ? luck->side : NULL);
            json_text(out, "die", luck->die);
            json_decimal(out, "count", luck->count);
            json_decimal(out, "total", luck->total);
            json_decimal(out, "expected", luck->expected);
            json_decimal(out, "deviations", luck_score(luck));
            json_close(out);
        }
        json_close(out);
        json_texts(out, "said", battle->said.items, battle->said.count);
        json_close(out);
    }
    json_close(out);
}

/* ---- For people ---- */

static void add_unit_row(listing *table, const unit_story *story, const char **side) {
    if (strcmp(*side, story->side) != 0) {
        listing_add_row(table, LISTING_GROUP, 0, *side = story->side);
    }
    listing_add_row(table, LISTING_CELLS, *story->side ? 2 : 0, name_in(story));
}

static void add_changes(listing *table, size_t column, const story_fields *fields) {
    for (size_t i = 0; i < fields->count; i++) {
        const story_field *change = &fields->items[i];
        const char *text = arena_format(&table->memory, "%s: %s → %s", change->label, change->from, change->to);
        listing_add(table, column, "\n", text ? text : "");
    }
}

static bool is_same_test(const story_test *a, const story_test *b) {
    return a->turn == b->turn && !strcmp(a->check, b->check) && !strcmp(a->result, b->result);
}

/* "Nerve: Steady (turn 1), Runs ×2 (turn 3)", with a line for each check. */
static void add_tests(listing *table, size_t column, const unit_story *story) {
    buffer text = {0};
    for (size_t i = 0, times; i < story->tests.count; i += times) {
        const story_test *test = &story->tests.items[i];
        for (times = 1; i + times < story->tests.count && is_same_test(test, test + times);) {
            times++;
        }
        if (!i || strcmp(test[-1].check, test->check) != 0) {
            buffer_format(&text, "%s%s: ", i ? "\n" : "", test->check);
        } else {
            buffer_put(&text, ", ");
        }
        buffer_put(&text, test->result);
        if (times > 1) {
            buffer_format(&text, " ×%zu", times);
        }
        buffer_format(&text, " (turn %" PRId64 ")", test->turn);
    }
    listing_add(table, column, "", buffer_keep(&text, &table->memory));
}

/* Each unit's `shown` fields. The game's own make a line above them. */
static void write_standing_table(const battle_story *battle, size_t most, report *out) {
    listing table = {.folds = true};
    const char *side = "";
    size_t count = battle->units.count < most ? battle->units.count : most;
    listing_column(&table, "Unit");
    for (int pass = 0; pass < 2; pass++) {
        for (const unit_story *story = battle->units.items; count && story < battle->units.items + count; story++) {
            if (pass && story->unit && story->standing.count) {
                add_unit_row(&table, story, &side);
            }
            for (size_t i = 0; i < story->standing.count; i++) {
                const story_field *field = &story->standing.items[i];
                size_t column = story->unit && !is_side(field, story) ? listing_column(&table, field->label) : 0;
                if (pass && column) {
                    listing_add(&table, column, ", ", field->to);
                } else if (!pass && !story->unit) {
                    const char *line = arena_format(&table.memory, "%s: %s", field->label, field->to);
                    document_paragraph(line ? line : "", out);
                }
            }
        }
    }
    table.rows.count = table.headings.count > 1 ? table.rows.count : 0;
    document_listing(&table, out);
}

static bool has_standing(const battle_story *battle) {
    for (size_t i = 0; i < battle->units.count; i++) {
        if (battle->units.items[i].unit && battle->units.items[i].standing.count) {
            return true;
        }
    }
    return false;
}

/* In brief, the table of `shown` fields has already told the losses. */
static void write_fighting(const battle_story *battle, bool in_brief, size_t most, report *out) {
    listing table = {0};
    const char *side = "";
    size_t listed = 0;
    listing_column(&table, "Unit");
    size_t changes = in_brief && has_standing(battle) ? 0 : listing_column(&table, "Losses and changes");
    size_t tests = listing_column(&table, "Tests");
    for (size_t i = 0; i < battle->units.count; i++) {
        const unit_story *story = &battle->units.items[i];
        if (((changes && story->changes.count) || story->tests.count || story->left) && listed++ < most) {
            add_unit_row(&table, story, &side);
            if (changes) {
                add_changes(&table, changes, &story->changes);
            }
            add_tests(&table, tests, story);
            listing_add(&table, changes ? changes : tests, "\n", story->left ? "left the game" : "");
        }
    }
    if (listed) {
        document_heading(3, "The fighting", out);
    }
    document_listing(&table, out);
}

static void write_afterwards(const battle_story *battle, report *out) {
    listing table = {0};
    const char *side = "";
    listing_column(&table, "Unit");
    size_t changes = listing_column(&table, "Lasting changes");
    for (size_t i = 0; i < battle->units.count; i++) {
        if (battle->units.items[i].lasting.count) {
            add_unit_row(&table, &battle->units.items[i], &side);
            add_changes(&table, changes, &battle->units.items[i].lasting);
        }
    }
    if (table.rows.count || battle->said.count) {
        document_heading(3, "Afterwards", out);
    }
    for (size_t i = 0; i < battle->said.count; i++) {
        document_paragraph(battle->said.items[i], out);
    }
    document_listing(&table, out);
}

static void add_figure(listing *table, size_t column, double figure) {
    buffer text = SHORT_BUFFER;
    put_fixed(&text, figure, 1);
    listing_add(table, column, "", buffer_keep(&text, &table->memory));
}

/* Whether high is good depends on the rules, so this says only how unusual the dice were. */
static void write_luck(const battle_story *battle, report *out) {
    enum { SIDE, DIE, THROWN, AVERAGE, EXPECTED, VERDICT };
    static const char *const headings[] = {"Side", "Die", "Thrown", "Average", "Expected", "The dice ran"};
    listing table = {0};
    for (size_t i = SIDE; i <= VERDICT; i++) {
        listing_column(&table, headings[i]);
    }
    for (size_t i = 0; i < battle->luck.count; i++) {
        const side_luck *luck = &battle->luck.items[i];
        double score = luck_score(luck);
        listing_add_row(&table, LISTING_CELLS, 0,
                        *luck->side                                        ? luck->side
                        : *battle->luck.items[battle->luck.count - 1].side ? "Neither"
                                                                           : "All");
        listing_add(&table, DIE, "", luck->die);
        add_figure(&table, THROWN, luck->count);
        add_figure(&table, AVERAGE, luck->total / luck->count);
        add_figure(&table, EXPECTED, luck->expected / luck->count);
        listing_add(&table, VERDICT, "",
                    luck->count < FEWEST_DICE_JUDGED ? "too few to say"
                    : fabs(score) < 1                ? "as expected"
                    : fabs(score) < 2                ? "rather"
                                                     : "very");
        listing_add(&table, VERDICT, " ",
                    luck->count < FEWEST_DICE_JUDGED || fabs(score) < 1 ? ""
                    : score > 0                                         ? "high"
                                                                        : "low");
    }
    if (battle->luck.count) {
        document_heading(3, "Luck", out);
    }
    document_listing(&table, out);
}

static void write_battle(const battle_story *battle, bool in_brief, report *out) {
    size_t most = in_brief ? MOST_UNITS_IN_SUMMARY : SIZE_MAX;
    buffer line = SHORT_BUFFER;
    buffer_format(&line,
                  battle->over ? "Battle %" PRId64 ", which ended in turn %" PRId64
                               : "Battle %" PRId64 " so far, in turn %" PRId64,
                  battle->number, battle->turns);
    document_heading(2, buffer_text(&line), out);
    if (battle->unrecorded) {
        line.length = 0;
        buffer_format(&line, "This leaves out %zu of its commands, for which no figures were saved. \"log\" has them.",
                      battle->unrecorded);
        document_paragraph(buffer_text(&line), out);
    }
    buffer_free_scratch(&line, &out->text);
    write_standing_table(battle, most, out);
    write_fighting(battle, in_brief, most, out);
    if (!in_brief) {
        write_afterwards(battle, out);
    }
    write_luck(battle, out);
    if (battle->units.count > most) {
        document_paragraph("Only the first units are listed here. \"report\" has them all.", out);
    }
}

/* Whether a `shown` field of a unit stood differently in any battle. `battles` has its story in each, or NULL. */
static bool varies(const story_field *field, const unit_story *const *battles, size_t count) {
    for (size_t b = 0; b < count; b++) {
        for (size_t i = 0; battles[b] && i < battles[b]->standing.count; i++) {
            const story_field *other = &battles[b]->standing.items[i];
            if (!strcmp(other->label, field->label) && strcmp(other->to, field->to) != 0) {
                return true;
            }
        }
    }
    return false;
}

/* The `shown` fields that tell its battles apart; or, if none does, what changed. */
static void add_battle(listing *table, size_t battle, const unit_story *const *battles, size_t count) {
    const unit_story *story = battles[battle];
    bool any = false;
    for (size_t i = 0; i < story->standing.count; i++) {
        const story_field *field = &story->standing.items[i];
        const char *text = arena_format(&table->memory, "%s: %s", field->label, field->to);
        if (text && varies(field, battles, count)) {
            listing_add(table, 1 + battle, "\n", text);
            any = true;
        }
    }
    if (!any && story->unit) {
        add_changes(table, 1 + battle, &story->changes);
        add_changes(table, 1 + battle, &story->lasting);
    }
    listing_add(table, 1 + battle, "\n", story->left ? "left the game" : "");
}

static void add_campaign_row(listing *table, const unit_story *const *battles, size_t count) {
    size_t rows = table->rows.count;
    bool is_blank = true;
    for (size_t b = 0; b < count && !table->memory.failed; b++) {
        if (battles[b] && table->rows.count == rows) {
            listing_add_row(table, LISTING_CELLS, 0, name_in(battles[b]));
        }
        if (battles[b] && !table->memory.failed) {
            add_battle(table, b, battles, count);
            is_blank &= !table->rows.items[rows].cells[1 + b];
        }
    }
    table->rows.count = is_blank ? rows : table->rows.count;
}

/* A row for each unit, and a column for each battle. */
static void write_by_battle(const position *now, const campaign *story, report *out) {
    listing table = {0};
    size_t places = ((size_t)unit_count(now) + 1) * story->count;
    const unit_story **found = arena_array(&table.memory, places, sizeof *found);
    listing_column(&table, "Unit");
    for (size_t b = 0; found && b < story->count; b++) {
        const char *heading = arena_format(&table.memory, "Battle %" PRId64, story->items[b].number);
        listing_column(&table, heading ? heading : "");
        for (size_t i = 0; i < story->items[b].units.count; i++) {
            found[(size_t)story->items[b].units.items[i].unit * story->count + b] = &story->items[b].units.items[i];
        }
    }
    for (size_t i = 0; found && table.headings.count > story->count && i < places; i += story->count) {
        add_campaign_row(&table, found + i, story->count);
    }
    if (table.rows.count) {
        document_heading(2, "Battle by battle", out);
    }
    document_listing(&table, out);
}

void report_summary_of_battle(const battle_story *battle, report *out) {
    write_battle(battle, true, out);
}

void report_story(const play *move, report *out) {
    const model *rules = move->now->book->rules;
    const char *title = rules->files.count ? model_title(rules) : "Report";
    if (out->form == MUSTER_JSON) {
        json_begin(out);
        json_text(out, "title", title);
        json_battles(&move->story, out);
        json_end(out);
        return;
    }
    document_begin(title, out);
    for (size_t i = 0; i < move->story.count; i++) {
        write_battle(&move->story.items[i], false, out);
    }
    if (move->story.count > 1) {
        write_by_battle(move->now, &move->story, out);
    }
    document_end(out);
}
