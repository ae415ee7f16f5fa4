// The one call to meshoptimizer's simplifier.
#include "figure/simplify/steps.h"

#include "base/platform.h"

#if defined(__wasm__)
// In the browser, the host supplies the function from meshoptimizer's npm package.
__attribute__((import_module("meshoptimizer"), import_name("meshopt_simplify"))) size_t
meshopt_simplify(unsigned *destination, const unsigned *indices, size_t index_count,
                 const float *positions, size_t vertex_count, size_t stride,
                 size_t target_index_count, float target_error, unsigned options, float *error);
#elif defined(LOPE_WITH_SIMPLIFIER)
#include <meshoptimizer.h>
#endif

// The argument for its options came in 0.18.
#if defined(MESHOPTIMIZER_VERSION) && MESHOPTIMIZER_VERSION < 180
#define NO_OPTIONS
#else
#define NO_OPTIONS 0,
#endif

bool collapse_edges(Context *ctx, const vec3s *positions, int vertex_count, IndexedFaces *faces,
                    int max_faces) {
#if defined(__wasm__) || defined(LOPE_WITH_SIMPLIFIER)
    const float any_error = 1; // as a fraction of the mesh's size
    size_t corners = meshopt_simplify(faces->corners, faces->corners, 3 * (size_t)faces->count,
                                      (const float *)positions, (size_t)vertex_count, sizeof(vec3s),
                                      3 * (size_t)max_faces, any_error, NO_OPTIONS NULL);
    faces->count = (int)(corners / 3);
    (void)ctx;
    return true;
#else
    (void)positions;
    (void)vertex_count;
    return fail(
        ctx, ERROR_UNAVAILABLE,
        IS_WINDOWS
            ? "going from %d faces to %d needs meshoptimizer, which lope.exe lacks: " TRY_WEBASSEMBLY
            : "going from %d faces to %d needs meshoptimizer: install libmeshoptimizer-dev and build again",
        faces->count, max_faces);
#endif
}
