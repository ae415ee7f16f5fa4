// The character as it passes through the compiler's steps: inputs.h opens it, motion_choice.h
// chooses its motion, and figure.h and packing.h make what each output needs of it.
#ifndef LOPE_COMPILE_CHARACTER_H
#define LOPE_COMPILE_CHARACTER_H

#include "compile/encoding.h"
#include "compile/options.h"
#include "scene/validate.h"

// How far a scene has come from the packed input that it was read from. Each step that changes a
// scene says so. An unchanged one is passed on as it is, so that no error adds up.
typedef enum Change {
    CHANGE_NONE,
    CHANGE_SUBSET,  // some clips, or the gait, are left out; the rest is as it was packed
    CHANGE_CONTENT, // always so for a source, and for several inputs
} Change;

typedef struct Character {
    const CompileOptions *options;
    const char *path; // of the input that gave the skeleton and the mesh
    Scene scene;      // with the mesh as it came, less what is dropped
    Encoded stored;   // what the only input holds, if lope packed it
    Change change;
    bool is_drawn;   // its props are chosen, and its pen figure is made if it is to have one
    float rig_error; // metres by which adapting its rig to Scratch moved a vertex, at most
} Character;

static inline void character_mark(Character *character, Change change) {
    character->change = change > character->change ? change : character->change;
}

// Debug builds check the scene's invariants after each step.
static inline bool validate_step(Context *ctx, const Scene *scene) {
#ifdef NDEBUG
    (void)ctx, (void)scene;
    return true;
#else
    return scene_validate(ctx, scene);
#endif
}

#endif
