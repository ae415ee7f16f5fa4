// What the parts of lope-bench share: the character under test, workloads, and ways to measure
// them. Each part prints one table, and is listed in main.c.
#ifndef LOPE_BENCH_H
#define LOPE_BENCH_H

#include "base/buffer.h"
#include "base/context.h"
#include "lope.h"

typedef struct BenchSubject {
    const char *program; // lope-bench itself
    const char *path;    // of the .lope file
    Bytes file;
    size_t memory_size;
    lope_character *character;
} BenchSubject;

// All that a game keeps for one animated character.
typedef struct CharacterInstance {
    lope_pose *pose;
    lope_mat4 *matrices;
} CharacterInstance;

CharacterInstance instance_new(Arena *arena, const lope_character *character);

// What the workloads run on.
typedef struct WorkState {
    const lope_character *character;
    CharacterInstance instance;
    lope_vec3 *positions, *normals;
    lope_walker walker;
    lope_pose *spare;
    int second_clip; // the first again, where there is only one
} WorkState;

WorkState work_state_new(Arena *arena, const lope_character *character);

// Does something once. `iteration` counts up, so that no two iterations are alike.
typedef void TimedFunction(void *data, int iteration);

typedef enum WorkUnit { PER_JOINT, PER_VERTEX, PER_WALKER } WorkUnit;

typedef struct Workload {
    const char *name; // on the command line
    const char *description;
    WorkUnit unit;
    TimedFunction *job; // on a WorkState
} Workload;

// NULL if there is none of this name.
const Workload *find_work(const char *name);
// How many of its units a character has: 0 if the work does not apply.
int work_units(const Workload *work, const lope_character *character);

// Samples two clips, blends them, and makes the model matrices.
void update_instance(const WorkState *state, const CharacterInstance *instance, double seconds);

// The seconds of CPU time that an iteration takes: the least of many batches, since noise only
// adds.
double time_job(TimedFunction *job, void *data);
// The instructions in one iteration of the work, as Valgrind counts them; 0 without it.
double count_instructions(const BenchSubject *subject, const Workload *work, bool simd);
// The bytes of machine code and constants in an object file; 0 without binutils' size.
size_t code_size(const char *object);

void print_work(Context *ctx, const BenchSubject *subject);
void print_crowds(Context *ctx, const BenchSubject *subject);
void print_raster(Context *ctx, const BenchSubject *subject);
void print_memory(Context *ctx, const BenchSubject *subject);

#endif
