#include "tests/support/machine_bed.h"

#include "interp/api/bundled.h"
#include "lang/analysis/analyse.h"
#include "lang/compile/compile.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void bed_open(machine_bed *bed, const char *text) {
    *bed = (machine_bed){0};
    analysis_request request = {.name = "test", .text = text, .length = strlen(text), .bundled = bundled_files};
    if (analyse(&request, &bed->found, &bed->rules) != STATUS_DONE) {
        printf("line %d: %s\n", bed->found.found.items[0].line, bed->found.found.items[0].message);
        fflush(stdout);
    }
    REQUIRE(bed->rules && compile(bed->rules, WITH_EXAMPLES, &bed->code) == STATUS_DONE);
    bed->vm = machine_new(bed->code, &bed->found);
    REQUIRE(bed->vm);
    bed->engine = odds_engine_new(bed->vm, NULL);
    REQUIRE(bed->engine && setup_game(bed->vm, NULL, 0) == RUN_DONE);
}

void bed_close(machine_bed *bed) {
    odds_engine_free(bed->engine);
    machine_free(bed->vm);
    program_free(bed->code);
    model_free(bed->rules);
    problems_free(&bed->found);
}

const model_rule *bed_rule(const machine_bed *bed, const char *name) {
    const model_family *family = model_find_family(bed->rules, name);
    REQUIRE(family);
    return family->members.items[0];
}

const rule_entries *bed_entries(const machine_bed *bed, const char *name) {
    return &bed->code->entries.rules[bed_rule(bed, name)->index];
}

word bed_unit(machine_bed *bed, const char *kind) {
    word unit = 0;
    REQUIRE(setup_unit(bed->vm, model_find_kind(bed->rules, kind), NULL, 0, &unit) == RUN_DONE);
    return unit;
}

size_t bed_cell(const machine_bed *bed, word unit, const char *field) {
    const model_field *found = model_find_field(bed->rules, unit_kind(bed->vm, unit), field);
    REQUIRE(found);
    return world_cell(&bed->vm->state, unit, bed->code->entries.fields[found->index].slot);
}

bool bed_complained(const machine_bed *bed, const char *text) {
    size_t count = bed->found.found.count;
    const char *message = count ? bed->found.found.items[count - 1].message : "";
    if (!strstr(message, text)) {
        printf("the latest problem is \"%s\"\n", message);
        return false;
    }
    return true;
}

bool counts_fit(const uint64_t *counts, const double *shares, size_t size) {
    double total = 0;
    for (size_t i = 0; i < size; i++) {
        total += (double)counts[i];
    }
    double squares = 0;
    double classes = 0;
    double rare_seen = 0; /* Outcomes that are too rare for the test are taken together. */
    double rare_expected = 0;
    for (size_t i = 0; i < size; i++) {
        double expected = total * shares[i];
        if (counts[i] && shares[i] == 0) {
            return false;
        }
        if (expected < 20) {
            rare_seen += (double)counts[i];
            rare_expected += expected;
        } else {
            squares += pow((double)counts[i] - expected, 2) / expected;
            classes++;
        }
    }
    /* Laurent and Massart's bound on the tail of chi-squared, at e to the power -14. */
    return total > 0 && squares < classes + 2 * sqrt(14 * classes) + 28 &&
           fabs(rare_seen - rare_expected) < 5 * sqrt(rare_expected) + 5;
}
