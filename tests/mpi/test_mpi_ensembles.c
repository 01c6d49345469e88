/* Ensembles on one rank, with MPI not started. launches.sh has those on several. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "mpi/dice.h"
#include "mpi/scratch.h"
#include "support/fixture.h"

static tkw_ensemble ensemble;

/* Returns how many runs it had to do. */
static int play(const tkw_ensemble_desc *desc)
{
    tkw_ensemble_free(&ensemble);
    dice_thrown = 0;
    assert_ok(tkw_ensemble_play(desc, &ensemble, NULL));
    return dice_thrown;
}

static const Throw *throw_at(size_t index)
{
    return (const Throw *)ensemble.results + index;
}

static void assert_dice(void)
{
    assert_true(ensemble.runs == DICE_RUNS && ensemble.failures == THROWS);
    for (size_t i = 0; i < DICE_RUNS; i++) {
        const bool fails = i / THROWS == 1;
        assert_ok(tkw_seed(world, 10 + i % THROWS));
        assert_int_equal(throw_at(i)->face,
                         fails ? 0 : 1 + tkw_random_below(tkw_world_rng(world), 200));
        assert_exactly(throw_at(i)->halves[0], fails ? 0 : (double)i / 10);
        assert_status(ensemble.outcomes[i].status, fails ? TKW_ERROR_ARGUMENT : TKW_OK);
        assert_string_equal(ensemble.outcomes[i].message, fails ? "=no \"sides\"" : "");
    }
}

static void assert_not_played(const tkw_ensemble_desc *desc, tkw_status status, const char *words)
{
    tkw_error error;
    tkw_ensemble_free(&ensemble);
    assert_status(tkw_ensemble_play(desc, &ensemble, &error), status);
    assert_non_null(strstr(error.message, words));
}

TEST(results_come_in_order_and_a_failure_spoils_no_other_run)
{
    const tkw_ensemble_desc desc = dice_desc();
    assert_int_equal(play(&desc), DICE_RUNS);
    assert_dice();
}

TEST(text_stays_text_in_the_table)
{
    tkw_ensemble_desc desc = dice_desc();
    desc.seeds = 1;
    desc.csv = "dice.csv";
    play(&desc);
    char expected[400];
    (void)snprintf(expected, sizeof expected,
                   "run,seed,\"sides\",\"name\",\"face\",\"halves[0]\",\"halves[1]\",failure\r\n"
                   "0,10,200,\"a,b\",%d,0,-0.5,\r\n"
                   "1,10,0,\"'@flat\",,,,\"'=no \"\"sides\"\"\"\r\n"
                   "2,10,200,\"'-1+1\",%d,0.2,-0.5,\r\n",
                   throw_at(0)->face, throw_at(2)->face);
    assert_string_equal(contents_of("dice.csv", NULL), expected);
}

TEST(text_stays_text_where_a_spreadsheet_parts_cells_at_semicolons)
{
    static const Die dice[] = {{1, "a;=1\n@b;c"}, {1, "a;\"+1\t-1"}, {1, "\xef\xbc\x9dx"}};
    tkw_ensemble_desc desc = dice_desc();
    desc.parameters = dice;
    desc.csv = "parted.csv";
    play(&desc);
    const char *table = contents_of("parted.csv", NULL);
    assert_non_null(strstr(table, ",\"a;'=1\n'@b;c\","));
    assert_non_null(strstr(table, ",\"a;'\"\"+1\t'-1\","));
    assert_non_null(strstr(table, ",\"'\xef\xbc\x9dx\","));
}

typedef enum { CALM, WILD } Mood;

typedef struct {
    Position at;
    Mood mood;
    int64_t seed;
    double third;
    char word[4];
} Reading;

TKW_DESCRIBE_ENUM(Mood, CALM, WILD);
TKW_DESCRIBE(Reading, TKW_FIELDS(Reading, TKW_STRUCT(at, Position), TKW_ENUM(mood, Mood), seed,
                                 third, word));

static tkw_status take_reading(const tkw_ensemble_run *run)
{
    *(Reading *)run->result = (Reading){{0.1F, -INFINITY}, WILD, INT64_MIN, 1.0 / 3, "\xc3\xa9"};
    return TKW_OK;
}

TEST(every_kind_of_field_has_its_column)
{
    play(&(tkw_ensemble_desc){
        .result_type = TKW_TYPE_OF(Reading), .run = take_reading, .csv = "one.csv", .quiet = true});
    assert_string_equal(contents_of("one.csv", NULL),
                        "\xef\xbb\xbfrun,seed,\"result.at.x\",\"result.at.y\",\"result.mood\","
                        "\"result.seed\",\"result.third\",\"result.word\",failure\r\n"
                        "0,0,0.1,\"'-Inf\",\"WILD\",-9223372036854775808,0.3333333333333333,"
                        "\"\xc3\xa9\",\r\n");
}

TEST(futures_branch_from_one_save)
{
    assert_ok(tkw_step(world, 3 * TKW_SECOND));
    assert_ok(tkw_save(world, "past.tkw", NULL));
    tkw_ensemble_desc desc = dice_desc();
    desc.save = "past.tkw";
    play(&desc);
    assert_dice();
    assert_exactly(throw_at(0)->halves[1], 2.5);
    desc.save = "absent.tkw";
    assert_not_played(&desc, TKW_ERROR_FILE, "absent.tkw");
}

static tkw_status die_in_run_10(const tkw_ensemble_run *run)
{
    if (run->index == 10) tkw_mpi_fail("the power is off");
    return TKW_OK;
}

static void play_until_interrupted(void)
{
    tkw_ensemble_desc desc = dice_desc();
    desc.journal = "interrupted";
    desc.set_up = die_in_run_10;
    play(&desc);
}

TEST(an_interrupted_ensemble_resumes_and_tries_its_failures_again)
{
    assert_int_equal(in_a_child(play_until_interrupted), 1);
    tkw_ensemble_desc desc = dice_desc();
    desc.journal = "interrupted";
    assert_int_equal(play(&desc), THROWS + 2);
    assert_int_equal(ensemble.resumed, 6);
    assert_dice();

    size_t size;
    char *journal = contents_of("interrupted", &size);
    journal[40] ^= 1;
    assert_int_equal(tkw_file_replace("interrupted", journal, size - 3), 0);
    assert_int_equal(play(&desc), THROWS + 2);
    assert_dice();
    assert_int_equal(play(&desc), THROWS);
}

TEST(a_run_that_keeps_ending_the_job_is_given_up_and_the_others_are_done)
{
    (void)remove("interrupted");
    for (int i = 0; i < 3; i++)
        assert_int_equal(in_a_child(play_until_interrupted), 1);
    tkw_ensemble_desc desc = dice_desc();
    desc.journal = "interrupted";
    for (int i = 0; i < 2; i++) {
        assert_int_equal(play(&desc), THROWS);
        assert_int_equal(ensemble.failures, THROWS + 1);
        assert_status(ensemble.outcomes[10].status, TKW_ERROR_LIMIT);
        assert_non_null(strstr(ensemble.outcomes[10].message, "three times"));
    }
    assert_int_equal(remove("interrupted.attempts"), 0);
    assert_int_equal(play(&desc), THROWS + 1);
    assert_dice();
    assert_int_not_equal(remove("interrupted.attempts"), 0);

    assert_int_equal(tkw_file_replace("interrupted.attempts", "mine", 4), 0);
    assert_not_played(&desc, TKW_ERROR_DATA, "needs this name");
    assert_true(remove("interrupted.attempts") == 0 && remove("interrupted") == 0);
}

TEST(a_journal_of_version_1_still_resumes_and_no_other_ensemble_touches_it)
{
    size_t size, after;
    const char *journal = contents_of(TESTS_DIR "/formats/journal_v1.tkj", &size);
    assert_int_equal(tkw_file_replace("old", journal, size), 0);
    tkw_ensemble_desc desc = dice_desc();
    desc.journal = "old";
    desc.first_seed++;
    assert_not_played(&desc, TKW_ERROR_DATA, "of another model");
    desc.first_seed--;
    desc.model = "loaded dice";
    assert_not_played(&desc, TKW_ERROR_DATA, "of another model");
    contents_of("old", &after);
    assert_int_equal(after, size);
    desc.model = NULL;
    assert_int_equal(play(&desc), THROWS);
    assert_dice();

    assert_int_equal(tkw_file_replace("old", "mine", 4), 0);
    assert_not_played(&desc, TKW_ERROR_DATA, "not a journal");
}

static void copy_sample(const char *sample, const char *to)
{
    size_t size;
    const char *bytes = contents_of(sample, &size);
    assert_int_equal(tkw_file_replace(to, bytes, size), 0);
}

TEST(attempts_of_version_1_still_count)
{
    copy_sample(TESTS_DIR "/formats/journal_v1_attempts.tkj", "tried");
    copy_sample(TESTS_DIR "/formats/journal_v1_attempts.tkj.attempts", "tried.attempts");
    tkw_ensemble_desc desc = dice_desc();
    desc.journal = "tried";
    assert_int_equal(play(&desc), THROWS);
    assert_status(ensemble.outcomes[10].status, TKW_ERROR_LIMIT);
    assert_true(remove("tried.attempts") == 0 && remove("tried") == 0);
}

static void play_aloud(void)
{
    tkw_ensemble_desc desc = dice_desc();
    desc.quiet = false;
    play(&desc);
}

TEST(progress_and_failures_go_to_stderr)
{
    assert_int_equal(in_a_child(play_aloud), 0);
    assert_non_null(strstr(contents_of("stderr", NULL), "run 5 failed: =no \"sides\""));
    assert_non_null(strstr(contents_of("stderr", NULL), "12 of 12 runs, 4 failed"));
}

TEST(results_outlast_a_table_that_cannot_be_written)
{
    tkw_ensemble_desc desc = dice_desc();
    desc.csv = "absent/dice.csv";
    assert_not_played(&desc, TKW_ERROR_FILE, "absent/dice.csv");
    assert_dice();
}

TEST(a_faulty_descriptor_is_refused_with_its_cause)
{
    assert_not_played(NULL, TKW_ERROR_ARGUMENT, ".run");
    tkw_ensemble_desc desc = dice_desc();
    desc.result_type = TKW_TYPE_OF(Target);
    assert_not_played(&desc, TKW_ERROR_TYPE, "Target.entity");
    desc.seeds = SIZE_MAX;
    assert_not_played(&desc, TKW_ERROR_LIMIT, "at most");
    desc.csv = desc.journal = "same";
    assert_not_played(&desc, TKW_ERROR_ARGUMENT, "would replace");
}

int main(int argc, char **argv)
{
    const int failures = run_suite_in_scratch(argc, argv);
    tkw_ensemble_free(&ensemble);
    return failures;
}
