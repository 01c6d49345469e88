/* An ensemble of throws of a die. A die with no sides makes its runs fail. It needs no test
 * library. tests/formats/journal_v1.tkj is of it, so keep its names and types. */
#ifndef MPI_DICE_H
#define MPI_DICE_H

#include <tickwork/mpi.h>

enum { DICE = 3, THROWS = 4, DICE_RUNS = DICE * THROWS };

typedef struct {
    uint32_t sides;
    char name[12];
} Die;

typedef struct {
    uint8_t face;
    double halves[2];
} Throw;

/* How many runs this process has done. */
extern int dice_thrown;

/* The second die has no sides. */
tkw_ensemble_desc dice_desc(void);

#endif
