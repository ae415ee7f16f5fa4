// What the parts of lope-bench share: the character under test, pieces of work, and ways to weigh
// them. Each part prints one table, and is listed in main.c.
#ifndef LOPE_BENCH_H
#define LOPE_BENCH_H

#include "base/buffer.h"
#include "base/context.h"
#include "lope.h"

typedef struct Subject {
    const char *program; // lope-bench itself
    const char *path;    // of the .lope file
    Bytes file;
    size_t memory_size;
    lope_character *character;
} Subject;

// All that a game keeps for one animated character.
typedef struct Instance {
    lope_pose *pose;
    lope_mat4 *matrices;
} Instance;

Instance instance_new(Arena *arena, const lope_character *character);

// What the pieces of work run on.
typedef struct Stage {
    const lope_character *character;
    Instance instance;
    lope_vec3 *positions, *normals;
    lope_walker walker;
    int second_clip; // the first again, where there is only one
} Stage;

Stage stage_new(Arena *arena, const lope_character *character);

// Does something once. `turn` counts up, so that no two turns are alike.
typedef void Job(void *data, int turn);

typedef enum Unit { PER_JOINT, PER_VERTEX, PER_WALKER } Unit;

typedef struct Work {
    const char *name; // on the command line
    const char *description;
    Unit unit;
    Job *job; // on a Stage
} Work;

// NULL if there is none of this name.
const Work *find_work(const char *name);
// How many of its units a character has: 0 if the work does not apply.
int work_units(const Work *work, const lope_character *character);

// Samples two clips, blends them, and makes the model matrices.
void update_instance(const Stage *stage, const Instance *instance, double seconds);

// The seconds of CPU time that a turn takes: the least of many batches, since noise only adds.
double time_job(Job *job, void *data);
// The instructions in one turn of the work, as Valgrind counts them; 0 without it.
double count_instructions(const Subject *subject, const Work *work, bool simd);
// The bytes of machine code and constants in an object file; 0 without binutils' size.
size_t code_size(const char *object);

void print_work(Context *ctx, const Subject *subject);
void print_crowds(Context *ctx, const Subject *subject);
void print_raster(Context *ctx, const Subject *subject);
void print_memory(Context *ctx, const Subject *subject);

#endif
