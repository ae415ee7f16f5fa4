// Matches wildcards against folders' listings. The system's own matching is not used, as it also
// tries short names: *.fbx would find walk.fbx_old.
#include "cli/wildcards.h"

#include "base/file.h"
#include "base/system.h"
#include "base/text.h"

#include <string.h>

static uint32_t next_folded(const char **text) {
    uint32_t letter = text_next(text);
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// On a mismatch, only the last star need take one more letter.
static bool matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *star_end = NULL;
    while (*name) {
        uint32_t wanted = next_folded(&pattern);
        if (wanted == '*') {
            after_star = pattern;
            star_end = name;
        } else if (next_folded(&name) != wanted && wanted != '?') {
            if (!after_star)
                return false;
            text_next(&star_end);
            pattern = after_star;
            name = star_end;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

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
        if (matches(pattern, names[i]))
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
