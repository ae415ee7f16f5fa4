/* Plays a clip for a second, and prints where a joint is and how tall the figure stands.
 *
 *     lope make builtin:mannequin --clip walk -o walk.lope
 *     cc -Ibuild/dist examples/play.c build/dist/lope.c -lm -o play
 *     ./play walk.lope walk LeftFoot */
#include "lope.h"

#include <stdio.h>
#include <stdlib.h>

static unsigned char file[16 << 20]; /* or compile the bytes in: lope make ... -o hero.h */

static void require(bool condition, const char *subject, const char *problem) {
    if (!condition) {
        fprintf(stderr, "%s: %s\n", subject, problem);
        exit(1);
    }
}

int main(int argc, char **argv) {
    require(argc == 4, "usage", "play FILE.lope CLIP JOINT");
    FILE *stream = fopen(argv[1], "rb");
    require(stream, argv[1], "cannot be opened");
    size_t file_size = fread(file, 1, sizeof file, stream), size;
    fclose(stream);

    /* The character: once, however many of it there are. */
    lope_character *hero;
    lope_memory_needed(file, file_size, &size); /* a bad file gives 0, and lope_load says why */
    void *memory = malloc(size);
    lope_status status = lope_load(file, file_size, memory, size, &hero);
    require(status == LOPE_OK, argv[1], lope_message(status));
    int clip = lope_find_clip(hero, argv[2]), joint = lope_find_joint(hero, argv[3]);
    require(clip != LOPE_NONE, argv[2], "no such clip");
    require(joint != LOPE_NONE, argv[3], "no such joint");

    /* One instance of it. */
    int vertex_count = lope_get_figure(hero).vertex_count;
    void *pose_memory = malloc(lope_pose_size(hero));
    lope_pose *pose = lope_pose_init(hero, pose_memory, lope_pose_size(hero));
    lope_mat4 *matrices = calloc(lope_joint_count(hero), sizeof *matrices);
    lope_vec3 *vertices = calloc(vertex_count + 1, sizeof *vertices);
    require(pose && matrices && vertices, argv[1], "out of memory");

    for (int tenth = 0; tenth <= 10; tenth++) {
        lope_sample(pose, clip, tenth / 10.0, LOPE_LOOP);
        lope_model_matrices(pose, matrices);
        const float *at = &matrices[joint].m[12];
        printf("%.1f s: %s at %.3f %.3f %.3f", tenth / 10.0, argv[3], at[0], at[1], at[2]);

        lope_skinning_matrices(hero, matrices, matrices); /* a GPU would take over from here */
        lope_skin(pose, matrices, vertices, NULL);
        float top = 0;
        for (int v = 0; v < vertex_count; v++)
            top = vertices[v].y > top ? vertices[v].y : top;
        printf(", top at %.3f\n", top);
    }
    free(vertices);
    free(matrices);
    free(pose_memory);
    free(memory);
    return 0;
}
