// A position is the sum of a limb's terms, which are as large as the character and lose a few of
// their 24 bits, and of its travel, which only rounds the result.
#include "pack/precision.h"

#include "scene/poser.h"

#include <float.h>

// Fractions of the size.
#define FLOAT_NOISE 5e-7
#define MIN_ERROR 5e-6
enum {
    LIMB_JOINTS = 32, // past so many on one path, noise grows as a random walk does
    MIN_ULPS = 3,     // of the travel, in an error: one for each side's noise, and one to quantize
};

static double bind_size(Arena *arena, const Scene *scene) {
    Poser bind = poser_new(arena, scene);
    int count;
    const vec3s *points = poser_points(&bind, &count);
    vec3s low = count ? points[0] : v3(0, 0, 0), high = low;
    for (int i = 1; i < count; i++) {
        low = glms_vec3_minv(low, points[i]);
        high = glms_vec3_maxv(high, points[i]);
    }
    return fmaxf(scene->height, glms_vec3_distance(low, high));
}

static int longest_path(Arena *arena, const Scene *scene) {
    int *depths = NEW(arena, int, scene->joint_count), longest = 0;
    for (int j = 0; j < scene->joint_count; j++) {
        int parent = scene->joints[j].parent;
        depths[j] = 1 + (parent == NO_JOINT ? 0 : depths[parent]);
        longest = max_int(longest, depths[j]);
    }
    return longest;
}

double float_spacing(double size) {
    int exponent;
    frexp(size, &exponent);
    return ldexp(1, exponent - FLT_MANT_DIG);
}

Precision precision_of(const Scene *scene, double extent) {
    Arena arena = {0};
    double size = bind_size(&arena, scene);
    double growth = sqrt(fmax(1, (double)longest_path(&arena, scene) / LIMB_JOINTS));
    arena_free(&arena);
    double ulp = float_spacing(extent);
    return (Precision){
        .size = size,
        .noise = fmin(growth * FLOAT_NOISE * extent, growth * FLOAT_NOISE * size + ulp),
        .least_error = fmin(MIN_ERROR * extent, MIN_ERROR * size + MIN_ULPS * ulp),
        .safe_error = MIN_ERROR * extent,
    };
}
