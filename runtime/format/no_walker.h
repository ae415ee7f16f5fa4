/* What the joined lope.c has in the walker's place under LOPE_NO_WALKER: a file's gait is skipped,
 * and its clips load as ever. */
#include "format/reader.h"
#include "walker/gait.h"

lopei_gait *lopei_read_gait(lopei_reader *reader) {
    (void)reader;
    return NULL;
}

bool lopei_finish_gait(const lope_character *character, lopei_gait *gait) {
    (void)character;
    (void)gait;
    return true;
}
