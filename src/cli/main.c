// The lope command.
#include "base/buffer.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "lope.h"

#include <stdio.h>

enum { EXIT_DONE, EXIT_BAD_INPUT, EXIT_WRONG_CALL };

extern const Bytes help_text;

static bool run_command(Context *ctx, const Options *options) {
    static bool (*const commands[])(Context *, const Options *) = {
        [COMMAND_MAKE] = run_make,
        [COMMAND_PLAY] = run_play,
        [COMMAND_INFO] = run_info,
        [COMMAND_DUMP] = run_dump,
    };
    if (options->help)
        fputs((const char *)help_text.data, stdout);
    else if (options->version)
        printf("lope %s\n", lope_version());
    else if (!commands[options->command](ctx, options))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(ctx, ERROR_FILE, "cannot write standard output");
}

static int run(Context *ctx, int count, char **words) {
    Options options;
    if (!parse_options(ctx, count, words, &options) || !check_outputs(ctx, &options)) {
        set_error(ctx, ERROR_USAGE, "%s (see lope --help)", error_line(ctx));
        report_error(ctx);
        return EXIT_WRONG_CALL;
    }
    if (!options.quiet)
        report_progress(ctx);
    if (!run_command(ctx, &options)) {
        report_error(ctx);
        return EXIT_BAD_INPUT;
    }
    if (!options.quiet)
        report_notes(ctx);
    return EXIT_DONE;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Context context = {.arena = &arena};
    int status = run(&context, argc - 1, argv + 1);
    arena_free(&arena);
    return status;
}
