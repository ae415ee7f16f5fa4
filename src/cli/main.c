// The lope command.
#include "base/platform.h"
#include "cli/commands.h"
#include "cli/drop.h"
#include "cli/report.h"
#include "cli/wildcards.h"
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

static int run(Arena *arena, Words words) {
    Context ctx = {.arena = arena};
    Arguments arguments;
    bool parsed = parse_arguments(&ctx, words.count, words.items, &arguments);
    Reporter reporter = {.is_json = arguments.json_report, .is_quiet = arguments.quiet};
    report_start(&ctx, &reporter);

    if (parsed && (!IS_WINDOWS || expand_wildcards(&ctx, &arguments.compile.inputs)) &&
        run_command(&ctx, &arguments)) {
        report_notes(&ctx);
        return EXIT_DONE;
    }
    report_error(&ctx);
    return parsed ? EXIT_BAD_INPUT : EXIT_WRONG_CALL;
}

// Keeps open a window that would close with the command.
static void wait_for_reader(const char *advice) {
    if (!system_owns_terminal())
        return;
    fprintf(stderr, "\n%sPress Enter to close this window.\n", advice);
    fflush(stderr);
    getchar();
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Words words = system_start(&arena, (Words){(const char *const *)argv + 1, argc - 1});
    bool dropped = IS_WINDOWS && is_drop(words);
    int status = run(&arena, dropped ? drop_as_call(&arena, words) : words);
    if (dropped)
        wait_for_reader("");
    else if (words.count == 0)
        wait_for_reader("Or drag a character's files (.fbx, .glb, .gltf or .bvh) onto lope.exe, to "
                        "get a Scratch project and a web page.\n");
    arena_free(&arena);
    return status;
}
