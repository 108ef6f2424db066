/* Moves a game to amended rules. Each stored value is carried over by its name, or the move is refused. */
#include "interp/game/commands/commands.h"

#include "interp/game/army.h"
#include "interp/game/roster/recruit.h"
#include "interp/game/typed.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_LOSSES_SHOWN = 5 };

typedef struct {
    play *move;
    position *from, *to;
    recruit *recruits; /* The game's, and then each unit's. */
    size_t losses;
    buffer text;
} transfer;

static status lose(transfer *work, word unit, const model_field *field, const char *why) {
    if (work->losses++ < MOST_LOSSES_SHOWN) {
        problem_error(work->move->found, NOWHERE, "under those rules, %s would lose %s=%s",
                      unit ? unit_name(work->from->vm, unit) : "the game", field->name, buffer_text(&work->text));
        problem_detail(work->move->found, "%s", why);
    }
    return STATUS_DONE;
}

static bool at_default(const model_field *field, word value) {
    return !field->initial.rule && value == field->initial.value;
}

/* A value that is as the player would type it is the same value. */
static status convert(transfer *work, const model_field *old, const model_field *field, word *value) {
    if (old->type.tag == TYPE_UNIT && field->type.tag == TYPE_UNIT) {
        const model_kind *kind = work->recruits[*value].kind;
        return !kind || kind_takes_on(kind, field->type.kind) ? STATUS_DONE : STATUS_FAULT;
    }
    bool numbers = (old->type.tag == TYPE_NUMBER || old->type.tag == TYPE_FRACTION) &&
                   (field->type.tag == TYPE_NUMBER || field->type.tag == TYPE_FRACTION);
    if (old->type.tag != field->type.tag && !numbers) {
        return STATUS_FAULT;
    }
    if (field->type.tag == TYPE_TEXT) {
        return allocated(store_keep(&work->to->vm->values, buffer_text(&work->text), work->text.length, value) ==
                         VALUE_OK);
    }
    problems unheard = {0};
    input what = {.name = field->name, .label = field->label, .type = field->type, .field = field};
    value_reader reader = {.values = &work->to->vm->values, .found = &unheard};
    status result = input_parse(&reader, &what, buffer_text(&work->text), value);
    problems_free(&unheard);
    return result;
}

static status carry_field(transfer *work, word unit, const model_field *old) {
    recruit *next = &work->recruits[unit];
    const model_field *field = model_find_field(work->to->book->rules, next->kind, old->name);
    word value = stored_value(work->from, unit, old);
    bool is_default = at_default(old, value);
    /* What is only waiting to be used in the next battle takes the new rules' default. */
    if (is_default && (old->reset != RESET_NEVER || !field || !field_is_stored(field))) {
        return STATUS_DONE;
    }
    work->text.length = 0;
    put_field_value(work->from, old->type, value, &work->text);
    PASS(allocated(!work->text.failed));
    if (!field || !field_is_stored(field)) {
        return lose(work, unit, old, "They do not store that field. Set it back to its default first, if it can go.");
    }
    status result = convert(work, old, field, &value);
    if (result == STATUS_FAULT) {
        return lose(work, unit, old, "They do not allow that value. Set it to one that they do first.");
    }
    PASS(result);
    return allocated(ARENA_PUSH(&work->move->memory, &next->given, (field_value){field, value}));
}

static status find_kinds(transfer *work) {
    for (word unit = 1; unit <= unit_count(work->from); unit++) {
        const model_kind *old = kind_of(work->from, unit);
        work->recruits[unit].kind = old ? model_find_kind(work->to->book->rules, old->name) : NULL;
        if (old && !work->recruits[unit].kind) {
            problem_error(work->move->found, NOWHERE,
                          "under those rules, %s would be lost: they have no kind of unit called %s",
                          unit_name(work->from->vm, unit), old->name);
            return STATUS_FAULT;
        }
    }
    return STATUS_DONE;
}

static status carry_fields(transfer *work) {
    for (word unit = 0; unit <= unit_count(work->from); unit++) {
        const saved_form *form = form_of(work->from, unit);
        PASS(allocated(form));
        for (size_t i = 0; !is_removed(work->from, unit) && i < form->field_count; i++) {
            PASS(carry_field(work, unit, form->slots.items[i].field));
        }
    }
    if (work->losses > MOST_LOSSES_SHOWN) {
        problem_advice(work->move->found, "rules that keep these values; %zu more would be lost too",
                       work->losses - MOST_LOSSES_SHOWN);
    }
    return work->losses ? STATUS_FAULT : STATUS_DONE;
}

/* The rest of the line may set options, since this is as much a fresh start as `new` is. */
static status set_up_game(transfer *work) {
    play *move = work->move;
    const saved_form *form = form_of(work->to, 0);
    value_reader reader = {.values = &work->to->vm->values, .found = move->found};
    given_list given = {0};
    PASS(allocated(form));
    for (size_t i = 0; i < work->recruits[0].given.count; i++) {
        field_value kept = work->recruits[0].given.items[i];
        given_input next = {
            {.name = kept.field->name, .label = kept.field->label, .type = kept.field->type, .field = kept.field},
            kept.value};
        PASS(allocated(kept.field->type.tag == TYPE_UNIT || ARENA_PUSH(&move->memory, &given, next)));
    }
    for (const command_word *typed; (typed = next_word(&move->line));) {
        given_input next;
        PASS(input_parse_word(&reader, &form->inputs, typed->text, "among the options of those rules", &next));
        PASS(check_settable(next.what.field, move->found));
        PASS(allocated(ARENA_PUSH(&move->memory, &given, next)));
    }
    return run_as_status(setup_game(work->to->vm, given.items, given.count));
}

static status link_game_to_units(transfer *work) {
    for (size_t i = 0; i < work->recruits[0].given.count; i++) {
        field_value kept = work->recruits[0].given.items[i];
        if (kept.field->type.tag == TYPE_UNIT) {
            PASS(put_value(work->to, 0, entries_of(work->to, kept.field)->slot, kept.value));
        }
    }
    return STATUS_DONE;
}

static status carry_over(transfer *work) {
    size_t count = (size_t)unit_count(work->from);
    word looped;
    work->recruits = arena_array(&work->move->memory, count + 1, sizeof *work->recruits);
    PASS(allocated(work->recruits));
    PASS(find_kinds(work));
    PASS(carry_fields(work));
    PASS(set_up_game(work));
    PASS(link_game_to_units(work));
    PASS(enlist(work->to, work->recruits + 1, count, &looped));
    work->to->vm->dice.generator = work->from->vm->dice.generator;
    PASS(allocated(
        records_put(&work->to->records, SETTINGS_RECORD, records_get(&work->from->records, SETTINGS_RECORD))));
    return position_save(work->to);
}

static status check_between_battles(play *move) {
    due_list due = {0};
    PASS(list_due(&move->memory, move->now, &due));
    if (move->turn == 1 && !move->now->under_way && !due.count) {
        return STATUS_DONE;
    }
    problem_error(move->found, NOWHERE, "the rules can change only between battles, and battle %" PRId64 " has begun",
                  move->battle);
    problem_advice(move->found, "end battle, first");
    return STATUS_FAULT;
}

status adopt_rules(play *move) {
    const muster_host *host = &move->played->host;
    const command_word *name = next_word(&move->line);
    if (!name) {
        return refuse_usage(move, "which rules? Give the path of a file, or the name of a bundled ruleset");
    }
    PASS(check_between_battles(move));
    rulebook *book;
    analysis_request request = {.name = name->text,
                                .load = host->load,
                                .user = host->user,
                                .bundled = move->played->bundled,
                                .skip_examples = true};
    PASS(rulebook_compile(&request, move->found, &book));
    status result = position_new(book, move->found, &move->next);
    rulebook_release(book);
    PASS(result);
    transfer work = {.move = move, .from = move->now, .to = move->next};
    result = carry_over(&work);
    buffer_free(&work.text);
    begin_change(move);
    buffer_format(&move->remark, "The game is now played under \"%s\".\n", model_title(move->next->book->rules));
    return result;
}
