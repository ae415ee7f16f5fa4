// Crowds: many instances of one character, each at its own time, until they outgrow the caches.
#include "bench.h"

#include <stdio.h>

typedef struct Crowd {
    WorkState state;
    CharacterInstance *instances;
    int count;
} Crowd;

static void update_crowd(void *data, int iteration) {
    const Crowd *crowd = data;
    for (int i = 0; i < crowd->count; i++)
        update_instance(&crowd->state, &crowd->instances[i], iteration / 60.0 + i * 0.377);
}

void print_crowds(Context *ctx, const BenchSubject *subject) {
    lope_character *character = subject->character;
    if (!work_units(find_work("update"), character))
        return;
    printf("\n%-50s %22s %22s\n", "one frame on one core", lope_simd_name(character), "plain");
    for (int count = 1000; count <= 10000; count *= 10) {
        Arena arena = {0};
        Crowd crowd = {work_state_new(ctx->arena, character), NEW(&arena, CharacterInstance, count),
                       count};
        for (int i = 0; i < count; i++)
            crowd.instances[i] = instance_new(&arena, character);
        printf("%-50s", arena_printf(&arena, "update a crowd of %d", count));
        for (int simd = 1; simd >= 0; simd--) {
            lope_use_simd(character, simd);
            printf(" %19.2f ms", time_job(update_crowd, &crowd) * 1e3);
        }
        putchar('\n');
        lope_use_simd(character, true);
        arena_free(&arena);
    }
}
