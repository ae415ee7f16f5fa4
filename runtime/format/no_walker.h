/* What replaces the walker in the joined lope.c under LOPE_NO_WALKER: a file's gait is skipped, and
 * its clips load as usual. */
#include "format/sections.h"
#include "walker/gait_finish.h"

struct lopei_gait *lopei_read_gait(lopei_reader *reader) {
    lopei_open_section(reader, LOPEI_SECTION_GAIT);
    return NULL;
}

bool lopei_finish_gait(lope_character *character, struct lopei_gait *gait) {
    (void)character;
    (void)gait;
    return true;
}
