// builtin:mannequin, a character made by code, whose speeds and footfalls are known exactly.
#ifndef LOPE_READ_MANNEQUIN_MANNEQUIN_H
#define LOPE_READ_MANNEQUIN_MANNEQUIN_H

#include "scene/scene.h"

#define MANNEQUIN_HEIGHT 1.75f // metres
#define MANNEQUIN_FPS 30

// One cycle of a clip. Phase runs from 0 to 1 over it. The left foot lands at phase 0 and the
// right at 0.5; each then stays down for `stance`, during which its heel, ball or toe tip is still.
typedef struct MannequinClip {
    const char *name;
    int cycle_frames; // frames per cycle; the clip has one more, the first again a stride ahead
    float speed;      // metres a second along +Z
    float stance;     // the fraction of the cycle for which each foot is down
} MannequinClip;

enum { MANNEQUIN_IDLE, MANNEQUIN_WALK, MANNEQUIN_RUN, MANNEQUIN_CLIP_COUNT };
extern const MannequinClip MANNEQUIN_CLIPS[MANNEQUIN_CLIP_COUNT];

// The metres covered in a cycle.
static inline float mannequin_stride(const MannequinClip *clip) {
    return clip->speed * (float)clip->cycle_frames / MANNEQUIN_FPS;
}

// A skinned, coloured body in a T-pose on y = 0, facing +Z, with Mixamo's joint names less their
// prefix ("Hips", "LeftUpLeg", "LeftToe_End"), and the clips "idle", "walk" and "run".
void read_mannequin(Context *ctx, Scene *scene);

#endif
