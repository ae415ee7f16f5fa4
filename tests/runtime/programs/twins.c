// Prints how this CPU's fastest loops compare with the plain ones. targets.test.mjs builds it.
#include "../creature.h"

#include <stdio.h>

int main(void) {
    Twins twins = compare_twins(LOPEI_BLOCK);
    printf("%s %g %08x %08x\n", twins.name, twins.difference, (unsigned)twins.plain_hash,
           (unsigned)twins.simd_hash);
    return 0;
}
