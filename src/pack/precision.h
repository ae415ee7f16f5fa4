// How small an error 32-bit floats can keep, for a character of some size that travels some way.
#ifndef LOPE_PACK_PRECISION_H
#define LOPE_PACK_PRECISION_H

#include "scene/scene.h"

// Beyond so many times its own size from the origin, travel is what limits a character's error.
enum { FAR_TRAVEL = 50 };

// All are metres.
typedef struct Precision {
    double size;        // the diagonal of the bind pose's box, or the height if that is more
    double noise;       // between two ways of computing the same vertex
    double least_error; // worth trying
    double safe_error;  // leaves room for the noise of any usual skeleton
} Precision;

// `extent` is the furthest that the scene goes from the origin.
Precision precision_of(const Scene *scene, double extent);
// The unit in the last place of a float of this size.
double float_spacing(double size);

#endif
