#include "interp/game/ledger/ledger.h"

#include "interp/game/army.h"

enum { MOST_FACES_COUNTED = 10000 };

static void begin_line(const play *move, const char *sort, word unit, buffer *out) {
    const position *now = move->now;
    buffer_put(out, sort);
    buffer_put(out, "\t");
    value_write(&now->vm->values, (model_type){.tag = TYPE_NUMBER}, unit, out);
    buffer_put(out, "\t");
    put_escaped(out, unit ? unit_name(now->vm, unit) : "");
    buffer_put(out, "\t");
    put_escaped(out, move->last_sides && move->last_sides[unit] ? move->last_sides[unit] : side_of(now, unit));
}

static void add_text(const char *text, buffer *out) {
    buffer_put(out, "\t");
    put_escaped(out, text);
}

static void add_value(const position *now, model_type type, word value, buffer *out) {
    buffer text = SHORT_BUFFER;
    put_value_as(now->vm, type, value, AS_LABEL, &text);
    add_text(buffer_text(&text), out);
    buffer_free_scratch(&text, out);
}

status write_standing(play *move) {
    position *now = move->now;
    buffer *out = &move->ledger;
    for (word unit = 0; unit <= unit_count(now); unit++) {
        for (size_t i = 0; !is_removed(now, unit) && i < fields_of(now, unit)->count; i++) {
            const model_field *field = fields_of(now, unit)->items[i];
            word value;
            status known = field->shown ? field_now(now, unit, field, &value) : STATUS_FAULT;
            PASS(allocated(known != STATUS_NO_MEMORY));
            if (known == STATUS_DONE) {
                begin_line(move, "standing", unit, out);
                add_text(field->label, out);
                add_value(now, field->type, value, out);
                buffer_put(out, "\n");
            }
        }
    }
    return allocated(!out->failed);
}

/* ---- Luck is measured on dice with numbers. Cards run out, and the faces of a d66 are only names. ---- */

static void find_moments(const trace_entry *thrown, double *mean, double *variance) {
    const model_die *die = thrown->form->die;
    double squares = 0;
    *mean = die ? 0 : (double)(thrown->faces + 1) / 2;
    for (size_t i = 0; die && i < die->faces.count; i++) {
        double share = (double)die->faces.items[i].copies / (double)die->sides;
        *mean += share * (double)die->faces.items[i].value;
        squares += share * (double)die->faces.items[i].value * (double)die->faces.items[i].value;
    }
    *variance = die ? squares - *mean * *mean : ((double)thrown->faces * (double)thrown->faces - 1) / 12;
}

static void write_throw(const play *move, const trace_entry *thrown, buffer *out) {
    throw_style style = thrown->form->style;
    double mean;
    double variance;
    if (style == THROW_D66 || style == THROW_DRAWN || thrown->face_type.tag != TYPE_NUMBER) {
        return;
    }
    find_moments(thrown, &mean, &variance);
    if (mean > MOST_FACES_COUNTED || mean < -MOST_FACES_COUNTED ||
        variance > (double)MOST_FACES_COUNTED * MOST_FACES_COUNTED) {
        return;
    }
    begin_line(move, "dice", thrown->unit, out);
    if (thrown->form->die) {
        add_text(thrown->form->die->name, out);
    } else {
        buffer_format(out, "\td%lld", (long long)thrown->faces);
    }
    buffer_format(out, "\t%lld\t%lld\t%lld\t%lld\n",
                  thrown->face_count ? (long long)thrown->face_count : (long long)thrown->b, (long long)thrown->a,
                  (long long)(mean * LEDGER_SCALE), (long long)(variance * LEDGER_SCALE));
}

/* ---- The rest ---- */

static void write_trace(play *move, buffer *out) {
    const model_rule *check = NULL;
    size_t said = 0;
    for (size_t i = 0; i < move->record.entries.count; i++) {
        const trace_entry *entry = &move->record.entries.items[i];
        note_tag tag = entry->tag == TRACE_NOTE ? entry->noted->tag : NOTE_TERM;
        check = tag == NOTE_TAKING ? entry->noted->rule : check;
        if (check && (tag == NOTE_OUTCOME || tag == NOTE_BECOME)) {
            begin_line(move, tag == NOTE_OUTCOME ? "test" : "became", entry->a, out);
            add_text((entry->noted->rule ? entry->noted->rule : check)->label, out);
            add_value(move->now, entry->noted->type, entry->b, out);
            buffer_put(out, "\n");
        } else if (entry->tag == TRACE_THROW) {
            write_throw(move, entry, out);
        } else if (entry->tag == TRACE_SAY && move->resets == RESET_EACH_BATTLE && said++ >= move->said_in_battle) {
            begin_line(move, "said", entry->unit, out);
            add_text(entry->text, out);
            buffer_put(out, "\n");
        }
    }
}

/* Losses are numbers, and states are scales. A flag counts only if it outlasts the battle. */
static bool is_worth_counting(const model_field *field) {
    type_tag tag = field->type.tag;
    bool counts = tag_is_numeric(tag) || tag == TYPE_SCALE;
    return !field->asked && field->reset != RESET_EACH_TURN &&
           (counts || (tag == TYPE_FLAG && field->reset == RESET_NEVER));
}

status write_ledger(play *move) {
    buffer *out = &move->ledger;
    write_trace(move, out);
    for (size_t i = 0; i < move->changes.count; i++) {
        const field_change *change = &move->changes.items[i];
        if (is_worth_counting(change->field)) {
            begin_line(move, move->resets == RESET_EACH_BATTLE ? "lasting" : "change", change->unit, out);
            add_text(change->field->label, out);
            add_value(move->now, change->field->type, change->before, out);
            add_value(move->now, change->field->type, change->after, out);
            buffer_put(out, "\n");
        }
    }
    for (size_t i = 0; i < move->touched.count; i++) {
        if (is_removed(move->now, move->touched.items[i])) {
            begin_line(move, "left", move->touched.items[i], out);
            buffer_put(out, "\n");
        }
    }
    return allocated(!out->failed);
}
