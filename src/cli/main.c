// The lope command.
#include "cli/commands.h"
#include "cli/report.h"
#include "lope.h"

#include <stdio.h>

enum { EXIT_DONE, EXIT_BAD_INPUT, EXIT_WRONG_CALL };

extern const Bytes help_text;

static bool run_command(Context *ctx, const Arguments *arguments) {
    static bool (*const COMMANDS[])(Context *, const Arguments *) = {
        [COMMAND_MAKE] = run_make,
        [COMMAND_PLAY] = run_play,
        [COMMAND_INFO] = run_info,
        [COMMAND_DUMP] = run_dump,
    };
    if (arguments->help)
        fputs((const char *)help_text.data, stdout);
    else if (arguments->version)
        printf("lope %s\n", lope_version());
    else if (!COMMANDS[arguments->command](ctx, arguments))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(ctx, ERROR_FILE, "cannot write standard output");
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Context ctx = {.arena = &arena};
    Arguments arguments;
    bool parsed = parse_arguments(&ctx, argc - 1, argv + 1, &arguments);
    Reporter reporter = {.is_json = arguments.json_report, .is_quiet = arguments.quiet};
    report_start(&ctx, &reporter);

    int status = !parsed                          ? EXIT_WRONG_CALL
                 : !run_command(&ctx, &arguments) ? EXIT_BAD_INPUT
                                                  : EXIT_DONE;
    if (status == EXIT_DONE)
        report_notes(&ctx);
    else
        report_error(&ctx);
    arena_free(&arena);
    return status;
}
