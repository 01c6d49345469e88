#include "mpi/dice.h"

TKW_DESCRIBE(Die, TKW_FIELDS(Die, sides, name));
TKW_DESCRIBE(Throw, TKW_FIELDS(Throw, face, halves));

int dice_thrown;

static void ignore(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

static tkw_status throw_die(const tkw_ensemble_run *run)
{
    const Die *die = run->parameters;
    Throw *result = run->result;
    dice_thrown++;
    result->face = (uint8_t)(1 + tkw_random_below(tkw_world_rng(run->world), die->sides));
    result->halves[0] = (double)run->index / 10;
    result->halves[1] = tkw_to_seconds(tkw_now(run->world)) - 0.5;
    return die->sides ? TKW_OK : tkw_report(run->world, TKW_ERROR_ARGUMENT, "=no \"sides\"");
}

tkw_ensemble_desc dice_desc(void)
{
    static const Die dice[DICE] = {{200, "a,b"}, {0, "@flat"}, {200, "-1+1"}};
    return (tkw_ensemble_desc){.parameter_type = TKW_TYPE_OF(Die),
                               .parameters = dice,
                               .parameter_count = DICE,
                               .seeds = THROWS,
                               .first_seed = 10,
                               .result_type = TKW_TYPE_OF(Throw),
                               .world.log = ignore,
                               .run = throw_die,
                               .quiet = true};
}
