// lope make: compiles every output in memory, and only then writes them all.
#include "base/file.h"
#include "base/system.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "compile/compile.h"

// Asked before the work of compiling.
static bool check_destination(Context *ctx, const char *path, const Arguments *arguments) {
    Strings inputs = arguments->compile.inputs, outputs = arguments->outputs;
    for (int i = 0; i < inputs.count; i++) {
        if (!is_folder(path) && system_is_same_file(inputs.items[i], path)) {
            set_error(ctx, ERROR_FILE, "is an input too; give the output another name");
            return fail_in(ctx, path);
        }
    }
    for (int i = 0; i < outputs.count; i++) {
        if (system_is_same_file(outputs.items[i], path) &&
            !path_has_extension(path, path_extension(outputs.items[i]))) {
            set_error(ctx, ERROR_FILE, "is the same file as the output %s", outputs.items[i]);
            return fail_in(ctx, path);
        }
    }
    return file_check_writable(ctx, path);
}

bool run_make(Context *ctx, const Arguments *arguments) {
    int count = arguments->outputs.count;
    Output *outputs = NEW(ctx->arena, Output, count);
    for (int i = 0; i < count; i++) {
        outputs[i].path = arguments->outputs.items[i];
        if (!check_destination(ctx, outputs[i].path, arguments))
            return false;
    }
    if (!compile(ctx, &arguments->compile, outputs, count))
        return false;

    OutputFile *files = NEW(ctx->arena, OutputFile, count);
    for (int i = 0; i < count; i++)
        files[i] = (OutputFile){outputs[i].path, outputs[i].bytes};
    if (!files_write(ctx, files, count))
        return false;
    report_notes(ctx);
    for (int i = 0; i < count; i++)
        report_output(ctx, &outputs[i]);
    return true;
}
