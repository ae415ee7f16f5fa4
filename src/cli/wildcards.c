// Matches wildcards against folders' listings. The system's own matching is not used, as it also
// tries short names: *.fbx would find walk.fbx_old.
#include "cli/wildcards.h"

#include "base/file.h"
#include "base/system.h"
#include "base/text.h"

#include <string.h>

// Adds what matches `path`, whose first `literal` bytes hold no wildcard.
static void add_matches(Context *ctx, const char *path, size_t literal, Strings *found) {
    const char *wildcard = strpbrk(path + literal, "*?");
    FileStatus status;
    if (!wildcard) {
        if (system_link_status(path, &status))
            LIST_ADD(ctx->arena, *found, path);
        return;
    }
    const char *rest = wildcard + strcspn(wildcard, PATH_SEPARATORS);
    const char *head = arena_string(ctx->arena, path, (size_t)(rest - path));
    const char *pattern = path_name(head), **names;
    int start = (int)(pattern - head), count;
    if (!folder_list(ctx, path_folder(ctx->arena, head), &names, &count))
        return;
    for (int i = 0; i < count; i++)
        if (text_matches_any_case(names[i], pattern))
            add_matches(ctx, arena_printf(ctx->arena, "%.*s%s%s", start, path, names[i], rest),
                        (size_t)start + strlen(names[i]), found);
}

bool expand_wildcards(Context *ctx, Strings *paths) {
    static const char LONG_PATH_PREFIX[] = "\\\\?\\";
    Strings found = {0};
    for (int i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        size_t literal =
            text_starts_any_case(path, LONG_PATH_PREFIX) ? strlen(LONG_PATH_PREFIX) : 0;
        int before = found.count;
        if (strpbrk(path + literal, "*?"))
            add_matches(ctx, path, literal, &found);
        else
            LIST_ADD(ctx->arena, found, path);
        if (found.count == before) {
            set_error(ctx, ERROR_FILE, "no file or folder matches it");
            return fail_in(ctx, path);
        }
    }
    *paths = found;
    return true;
}
