// Compares how two frames of one mesh number their vertices, going by their faces and lines.
#ifndef LOPE_READ_OBJ_NUMBERING_H
#define LOPE_READ_OBJ_NUMBERING_H

#include "read/obj/parse.h"

typedef enum ObjNumbering {
    NUMBERING_SAME,     // the faces are the same, in whatever order
    NUMBERING_RESTORED, // they showed how the vertices had been renumbered, and that is undone
    NUMBERING_UNKNOWN,  // they are other faces, so there is no telling
} ObjNumbering;

// Puts the frame's positions in the order of the first's, where it can. Both must have as many
// vertices, and as many elements unless the frame has none.
ObjNumbering obj_match_numbering(const ObjText *first, ObjText *frame);

#endif
