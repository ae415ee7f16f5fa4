// Eyes are the pair of small, round blobs on a face that stand out most from what is round them.
#include "figure/likeness/eye_finder.h"

#include "figure/shades.h"

#define MIN_SALIENCE 0.12f
// Of the salience of its roundest piece: enough for an eye four times as tall as it is wide.
#define MIN_WHOLE_SALIENCE 0.33f

// Of the head's area in the picture.
#define MAX_EYE_AREA 0.13f
#define USUAL_EYE_AREA 0.004f // a smaller blob is less likely
#define MIN_PALE_AREA 0.006f  // a smaller pale one is a tooth or a highlight
#define SNOUT_TIP 0.65f
#define MAX_ACROSS 0.84f    // of half the picture: what is further out is an ear
#define TWIN_SLACK 10.0f    // pixels, for a head that is modelled a little askew
#define MAX_PALE_LEVEL 0.4f // a higher pale one is the inside of an ear

// With channels from 0 to 255.
#define FULL_CONTRAST 160.0f
#define PLAIN_SKIN 130.0f // more mottling than this round a blob suggests hair or a hat's edge
#define DARK_LUMA 110.0f
#define SAME_SHADE 40.0f // in luma
#define WHITE 185.0f     // the least of any channel in the white of an eye

typedef LIST(Blob) Blobs;

static float luma(vec3s colour) {
    return glms_vec3_dot(colour, v3(0.3f, 0.6f, 0.1f));
}

// The darkest pixels seed first, so that a pupil does not dissolve into the shading round it.
static Blobs find_blobs(Arena *arena, const Portrait *portrait, float tolerance) {
    enum { LUMA_STEP = 32 };
    const lope_triangle *triangles = portrait->reference->scene->mesh.triangles;
    bool *taken = NEW(arena, bool, PORTRAIT_PIXELS);
    int *queue = NEW(arena, int, PORTRAIT_PIXELS);
    Blobs blobs = {0};
    for (int limit = LUMA_STEP; limit <= 256; limit += LUMA_STEP) {
        for (int i = 0; i < PORTRAIT_PIXELS; i++) {
            int t = portrait->ids.triangles[i];
            if (!taken[i] && t != NO_TRIANGLE && luma(colour_to_bytes(triangles[t].colour)) < limit)
                LIST_ADD(arena, blobs, grow_blob(portrait, i, tolerance, taken, queue));
        }
    }
    return blobs;
}

static bool has_twin(Blobs blobs, const Blob *blob) {
    vec2s image = {{PORTRAIT_SIDE - blob->centre.x, blob->centre.y}};
    for (const Blob *other = blobs.items; other < blobs.items + blobs.count; other++)
        if (other != blob &&
            glms_vec2_distance(other->centre, image) < TWIN_SLACK + blob->half.x / 2 &&
            glms_vec3_distance(other->colour, blob->colour) < 60 && other->area < 3 * blob->area &&
            blob->area < 3 * other->area)
            return true;
    return false;
}

// Of its ellipse. A ring or a ragged shape fills little.
static float solidity(const Blob *blob) {
    return fminf((float)blob->area / ((float)PI * blob->half.x * blob->half.y), 1);
}

static float area_of_head(const Portrait *portrait, const Blob *blob) {
    return (float)blob->area / (float)portrait->covered;
}

// From -1 at the chin to 1 at the crown. A whole character may have its face anywhere.
static float off_level(const Portrait *portrait, const Blob *blob) {
    return portrait->head.joint == NO_JOINT ? 0 : blob->centre.y / PORTRAIT_MIDDLE - 1;
}

static bool may_be_eye(const Portrait *portrait, const Blob *blob) {
    float area = area_of_head(portrait, blob);
    bool is_pale_eye = area > MIN_PALE_AREA && fabsf(off_level(portrait, blob)) < MAX_PALE_LEVEL;
    float across = blob->centre.x - PORTRAIT_MIDDLE;
    return across > 0.8f * blob->half.x && across < MAX_ACROSS * PORTRAIT_MIDDLE &&
           area < MAX_EYE_AREA && (luma(blob->colour) < DARK_LUMA || is_pale_eye) &&
           blob->enclosed > 0.3f &&
           portrait_triangle(portrait, (int)blob->centre.x, (int)blob->centre.y) != NO_TRIANGLE;
}

// About 1 for a cartoon's eye: dark on plain skin, round, solid, and half way up the head.
static float salience(const Portrait *portrait, const Blob *blob) {
    float contrast =
        fminf(blob->contrast / FULL_CONTRAST, 1.6f) * (1.2f - luma(blob->colour) / 400);
    float plainness = 1 / (1 + glm_pow2(blob->mottling / PLAIN_SKIN));
    float roundness = fminf(blob->half.x, blob->half.y) / fmaxf(blob->half.x, blob->half.y);
    float size = sqrtf(fminf(area_of_head(portrait, blob) / USUAL_EYE_AREA, 1));
    // From -1 at the back of the head to 1 at the front. Ears and hair are behind the eyes, and the
    // tip of a snout has nostrils and teeth.
    float ahead = portrait_pixel(portrait, portrait_point(portrait, blob->centre)).z /
                  PORTRAIT_MIDDLE * portrait->head.radius / (portrait->extent.z / 2);
    float depth = portrait_has_snout(portrait) ? (float)(ahead < SNOUT_TIP)
                                               : glm_clamp(0.7f + ahead, 0.5f, 1);
    return depth * contrast * plainness * fminf(1.5f * roundness, 1) * solidity(blob) * size *
           blob->enclosed / (1 + glm_pow2(off_level(portrait, blob)));
}

static bool is_white(const Blob *blob) {
    float weakest = glms_vec3_min(blob->colour);
    return weakest > WHITE && glms_vec3_max(blob->colour) - weakest < 35;
}

static bool is_white_round(const Blob *white, const Blob *pupil) {
    vec2s apart = glms_vec2_sub(pupil->centre, white->centre);
    return is_white(white) && luma(pupil->colour) < DARK_LUMA && white->half.x > pupil->half.x &&
           white->half.x < 3.5f * pupil->half.x && white->area < 12 * pupil->area &&
           white->centre.x - PORTRAIT_MIDDLE > 0.9f * white->half.x &&
           fabsf(apart.x) < white->half.x && fabsf(apart.y) < white->half.y;
}

// A blob among those of one tolerance.
typedef struct EyeCandidate {
    Blobs among;
    const Blob *blob; // NULL if there is none
    float salience;
} EyeCandidate;

static bool contains(const Blob *whole, const Blob *part) {
    vec2s apart = glms_vec2_sub(part->centre, whole->centre);
    return whole->area > part->area && fabsf(apart.x) < whole->half.x &&
           fabsf(apart.y) < whole->half.y &&
           fabsf(luma(whole->colour) - luma(part->colour)) < SAME_SHADE;
}

// The most salient blob with a twin, if it beats `best`. Given a `part`, only those that contain
// it.
static EyeCandidate look_among(const Portrait *portrait, Blobs blobs, const Blob *part,
                               EyeCandidate best) {
    for (const Blob *blob = blobs.items; blob < blobs.items + blobs.count; blob++) {
        float value = may_be_eye(portrait, blob) ? salience(portrait, blob) : 0;
        if (value > best.salience && (!part || contains(blob, part)) && has_twin(blobs, blob))
            best = (EyeCandidate){blobs, blob, value};
    }
    return best;
}

// The blob may be the pupil or the white.
static FoundEye complete_eye(const Portrait *portrait, EyeCandidate eye) {
    for (const Blob *other = eye.among.items; other < eye.among.items + eye.among.count; other++) {
        if (is_white_round(other, eye.blob))
            return (FoundEye){.pupil = eye.blob, .white = other};
        if (is_white_round(eye.blob, other) && may_be_eye(portrait, other))
            return (FoundEye){.pupil = other, .white = eye.blob};
    }
    return (FoundEye){.pupil = eye.blob};
}

// No one tolerance both holds a painted eye together, and keeps a black one apart from dark fur. A
// fine one breaks a tall or shaded eye into pieces that are rounder than it, so the winner gives
// way to any fair eye that it is a piece of.
FoundEye find_left_eye(Arena *arena, const Portrait *portrait) {
    static const float TOLERANCES[] = {130, 56, 32};
    Blobs blobs[COUNT_OF(TOLERANCES)];
    EyeCandidate eye = {.salience = MIN_SALIENCE};
    for (int i = 0; i < COUNT_OF(TOLERANCES); i++) {
        blobs[i] = find_blobs(arena, portrait, TOLERANCES[i]);
        eye = look_among(portrait, blobs[i], NULL, eye);
    }
    if (!eye.blob)
        return (FoundEye){0};
    eye.salience = fmaxf(MIN_WHOLE_SALIENCE * eye.salience, MIN_SALIENCE);
    return complete_eye(portrait, look_among(portrait, blobs[0], eye.blob, eye));
}
