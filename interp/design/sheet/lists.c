/* The chapters that are plain lists: decisions, dice and cards, requirements, house rules and options. */
#include "interp/design/sheet/writer.h"

enum { MOST_FACES_LISTED = 30 };

static void add_item(sheet_writer *w, const char *lead, const char *ref, bool amended, span where) {
    sheet_add(w, (sheet_part){.tag = lead ? SHEET_STEP : SHEET_BULLET,
                              .lead = lead,
                              .ref = ref,
                              .house_rule = sheet_is_house_rule(w, amended, where)});
}

static const char *lead_of(sheet_writer *w, const char *label) {
    sheet_put_text(w, label);
    sheet_capitalise(w, 0);
    return sheet_take_text(w);
}

/* What nobody is asked follows a strategy, and a player needs none: so the usual answer is left off. */
void sheet_write_choices(sheet_writer *w) {
    for (size_t i = 0; i < w->rule_count; i++) {
        const model_rule *rule = w->rules->rules.items[i];
        const sheet_facts *facts = &w->facts[i];
        if (rule->tag != RULE_CHOICE || !facts->in_play || facts->unused) {
            continue;
        }
        const char *lead = lead_of(w, rule->label);
        const model_loop *answers = rule->body.items[0]->loop;
        model_type type = rule->result;
        sheet_enter(w, rule);
        if (facts->note) {
            sheet_write_steps(w, rule, lead);
            continue;
        }
        if (answers->over == OVER_RANGE && type.tag != TYPE_NUMBER && answers->from->tag == EXPR_CONSTANT &&
            answers->to->tag == EXPR_CONSTANT && !answers->filter) {
            bool is_flag = type.tag == TYPE_FLAG;
            prose_values(w, type, is_flag ? answers->to->value : answers->from->value,
                         is_flag ? answers->from->value : answers->to->value);
        } else if (answers->over == OVER_RANGE && !answers->filter) {
            prose_value(w, answers->from);
            sheet_put(w, " to ");
            prose_value(w, answers->to);
        } else {
            sheet_put(w, "any ");
            prose_loop(w, answers);
        }
        sheet_capitalise(w, 0);
        sheet_put(w, ".");
        add_item(w, lead, rule->ref, rule->amended, rule->where);
    }
}

static void put_faces(sheet_writer *w, const model_die *die) {
    if (die->faces.count > MOST_FACES_LISTED) {
        buffer_format(&w->text, "%lld in all, of %zu kinds.", (long long)die->sides, die->faces.count);
        return;
    }
    for (size_t i = 0; i < die->declared.count; i++) {
        model_face face = die->faces.items[die->declared.items[i]];
        sheet_put(w, i ? ", " : "");
        if (face.copies > 1) {
            buffer_format(&w->text, "%lld × ", (long long)face.copies);
        }
        sheet_put_value(w, type_of_face(die), face.value);
    }
    sheet_put(w, ".");
}

void sheet_write_dice(sheet_writer *w) {
    for (size_t i = 0; i < w->rules->dice.count; i++) {
        const model_die *die = w->rules->dice.items[i];
        if (die->where.file && (w->dice_named[i] || !model_file_is_module(w->rules, die->where.file))) {
            const char *lead = lead_of(w, die->name);
            put_faces(w, die);
            add_item(w, lead, die->ref, false, die->where);
        }
    }
    for (size_t i = 0; i < w->rules->fields.count; i++) {
        const model_field *pile = w->rules->fields.items[i];
        if (pile->type.tag != TYPE_PILE || pile->role != FIELD_STORED || pile->initial.rule || pile->position) {
            continue;
        }
        sheet_put_title(w, pile->group ? pile->group->label : pile->label, pile->owner, true);
        const char *lead = sheet_take_text(w);
        sheet_put(w, pile->initial.value ? "A shuffled pile, which starts with every card of "
                                         : "A pile, which starts empty, for cards of ");
        sheet_put_text(w, pile->type.die->name);
        sheet_put(w, pile->reset == RESET_EACH_TURN     ? ". It starts afresh each turn."
                     : pile->reset == RESET_EACH_BATTLE ? ". It starts afresh each battle."
                                                        : ".");
        add_item(w, lead, pile->ref, pile->amended, pile->where);
    }
}

void sheet_write_requirements(sheet_writer *w) {
    for (size_t i = 0; i < w->rules->requirements.count; i++) {
        const model_rule *rule = w->rules->requirements.items[i];
        sheet_enter(w, rule);
        const char *lead = lead_of(w, rule->label);
        sheet_put(w, "It is not allowed if ");
        prose_condition(w, rule->body.items[0]->value, false);
        sheet_put(w, ".");
        add_item(w, lead, rule->ref, rule->amended, rule->where);
    }
}

/* Every other house rule is marked where it stands. These have no place of their own. */
void sheet_write_house_rules(sheet_writer *w) {
    for (size_t i = 0; i < w->rules->removals.count; i++) {
        const model_removal *removal = &w->rules->removals.items[i];
        const model_family *family = model_find_family(w->rules, removal->from);
        const model_kind *owner = removal->owner ? model_find_kind(w->rules, removal->owner) : NULL;
        sheet_put_title(w, family && family->members.count ? family->members.items[0]->label : removal->from, owner,
                        true);
        const char *lead = sheet_take_text(w);
        sheet_put(w, removal->what ? "“" : "Every reason to test");
        sheet_put_text(w, removal->what ? removal->what : "");
        sheet_put(w, removal->what ? "” is removed." : " is removed.");
        add_item(w, lead, NULL, true, removal->where);
    }
    for (size_t i = 0; i < w->rules->fields.count; i++) {
        const model_field *field = w->rules->fields.items[i];
        if (field->amended && field->role == FIELD_STORED && field->initial.written && !field->initial.rule &&
            type_is_simple(field->type) && !sheet_is_struck_field(w, field)) {
            sheet_put_title(w, field->label, field->owner, true);
            const char *lead = sheet_take_text(w);
            sheet_put(w, "It starts at ");
            sheet_put_value(w, field->type, field->initial.value);
            sheet_put(w, ".");
            add_item(w, lead, field->ref, true, field->where);
        }
    }
}

void sheet_write_options(sheet_writer *w) {
    for (size_t i = 0; i < w->rules->game_fields.count; i++) {
        const model_field *option = w->rules->game_fields.items[i];
        word value;
        if (option->role != FIELD_OPTION || sheet_is_struck_field(w, option)) {
            continue;
        }
        sheet_put_text(w, option->label);
        bool is_known = sheet_option_value(w, option, &value);
        if (is_known && option->type.tag == TYPE_FLAG && !w->options) {
            sheet_put(w, value ? " (unless agreed otherwise)" : " (only if agreed)");
        } else if (is_known) {
            sheet_put(w, ": ");
            sheet_put_value(w, option->type, value);
            sheet_put(w, w->options ? "" : ", unless agreed otherwise");
        }
        add_item(w, NULL, option->ref, option->amended, option->where);
    }
    if (w->leaves_out_options) {
        sheet_put(w, "Rules that only other options use are left off this sheet.");
        sheet_add(w, (sheet_part){.tag = SHEET_CAPTION});
    }
}
