// Checks the span that a file states for a take against the take's keys.
#ifndef LOPE_READ_IMPORT_SPAN_H
#define LOPE_READ_IMPORT_SPAN_H

#include "read/import/import.h"

// An exporter may state the span of the tool's time slider, wherever the keys are. A take whose
// span misses most of its motion gets that of its keys instead, with a note.
void import_mend_spans(Import *import);

#endif
