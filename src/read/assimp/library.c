// Assimp changes its structs without changing its soname, and reading one version's through
// another's headers gives wrong poses rather than a crash. So the version is checked on loading.
#include "read/assimp/library.h"

#ifdef LOPE_WITH_ASSIMP

#include "base/system.h"

#include <assimp/anim.h>
#include <assimp/version.h>

typedef struct AssimpVersion {
    unsigned major, minor, patch;
    unsigned flags; // that it was compiled with
} AssimpVersion;

// A number is 0 where the library is too old to say.
static unsigned ask(void *library, const char *name) {
    unsigned (*function)(void);
    return system_find_function(library, name, &function) ? function() : 0;
}

// 5.4.3 added an interpolation to each key.
static bool has_long_keys(AssimpVersion version) {
    if (version.major != 5)
        return version.major > 5;
    return version.minor > 4 || (version.minor == 4 && version.patch >= 3);
}

static bool matches_headers(AssimpVersion version) {
    bool long_keys = sizeof(struct aiQuatKey) > sizeof(double) + sizeof(struct aiQuaternion);
    bool doubles = version.flags & ASSIMP_CFLAGS_DOUBLE_SUPPORT;
    return version.major == ASSIMP_MAJOR && version.minor == ASSIMP_MINOR &&
           has_long_keys(version) == long_keys && doubles == (sizeof(ai_real) == sizeof(double));
}

bool assimp_load(Context *ctx, AssimpLibrary *assimp) {
    void *library = system_load_library(ASSIMP_LIBRARY);
    if (!library)
        return fail(ctx, ERROR_UNAVAILABLE,
                    "only Assimp reads this kind of file, and %s is missing; install it, or export "
                    "the file as FBX or glTF",
                    ASSIMP_LIBRARY);
    AssimpVersion version = {.major = ask(library, "aiGetVersionMajor"),
                             .minor = ask(library, "aiGetVersionMinor"),
                             .patch = ask(library, "aiGetVersionPatch"),
                             .flags = ask(library, "aiGetCompileFlags")};
    if (!matches_headers(version))
        return fail(ctx, ERROR_UNAVAILABLE,
                    "needs Assimp, but %s is version %u.%u.%u and does not match the headers that "
                    "lope was built with (%d.%d.%d); build lope again in a new folder, or export "
                    "the file as FBX or glTF",
                    ASSIMP_LIBRARY, version.major, version.minor, version.patch, ASSIMP_MAJOR,
                    ASSIMP_MINOR, ASSIMP_PATCH);
#define FIND(name) &&system_find_function(library, #name, &assimp->name)
    return (true ASSIMP_FUNCTIONS(FIND)) ||
           fail(ctx, ERROR_UNAVAILABLE,
                "needs Assimp, but %s lacks some of its functions; install it again",
                ASSIMP_LIBRARY);
}

#endif
