/* The runtime's version, and the message for each status. */
#include "lope_core.h"

const char *lope_version(void) {
    return LOPE_VERSION_STRING;
}

const char *lope_message(lope_status status) {
    switch (status) {
    case LOPE_OK:
        return "no error";
    case LOPE_ERROR_NOT_LOPE:
        return "this is not a packed character; make one with lope make, without --codec delta";
    case LOPE_ERROR_VERSION:
        return "a later version of lope packed this; update lope, or pack it again with this one";
    case LOPE_ERROR_CUT:
        return "the data is cut short; copy the whole of it again";
    case LOPE_ERROR_DAMAGED:
        return "the data is damaged; copy it again, or pack it again";
    case LOPE_ERROR_MEMORY:
        return "there is not enough memory; lope_memory_needed says how much to give";
    }
    return "unknown error";
}
