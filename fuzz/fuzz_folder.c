// Fuzzes the readers of folders: OBJ frames with their materials, and fbx-extract text. An input is
// several files, separated by "~".
#include "base/file.h"
#include "read/read.h"
#include "reader.h"

#include <stdio.h>
#include <string.h>

static const char *const NAMES[] = {"f1.obj",      "f2.obj",     "f.mtl",
                                    "f1_skin.txt", "c_skel.txt", "c_hierarchy.txt"};

static bool read_as_folder(Context *ctx, const Source *source, Scene *scene) {
    char folder[] = "/tmp/lope-fuzz-XXXXXX";
    require(mkdtemp(folder));
    OutputFile files[COUNT_OF(NAMES)];
    int count = 0;
    for (size_t at = 0; count < COUNT_OF(NAMES) && at < source->bytes.size; count++) {
        const uint8_t *start = source->bytes.data + at,
                      *end = memchr(start, '~', source->bytes.size - at);
        size_t size = end ? (size_t)(end - start) : source->bytes.size - at;
        files[count] =
            (OutputFile){arena_printf(ctx->arena, "%s/%s", folder, NAMES[count]), {start, size}};
        at += size + 1;
    }
    require(files_write(ctx, files, count));
    bool ok = read_folder(ctx, folder, scene);
    for (int i = 0; i < count; i++)
        remove(files[i].path);
    remove(folder);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_reader(read_as_folder, data, size);
}
