// Poses the character, renders it, and sums the costs along each scanline.
#include "figure/likeness/targets.h"

#include "figure/likeness/footprint.h"
#include "figure/likeness/id_buffer.h"
#include "figure/likeness/palette.h"
#include "figure/samples.h"
#include "scene/gait.h"
#include "scene/poser.h"

#define PIXELS_PER_SIZE 56.0f
#define MAX_SIDE 400.0f // pixels; a spindly character is rendered smaller to fit
#define MARGIN 12.0f    // pixels round the mesh

// Degrees above the horizon: games and Scratch's stage look from level or a little above.
#define MIN_PITCH 2.0f
#define MAX_PITCH 26.0f
#define MAX_ROLL 60.0f // each way, so that scanlines cross edges of every slant

// Some poses are bent at random, by up to these radians a joint, so that the strokes also hold in
// motion that the fit never saw.
#define HINGE_BEND 0.9f
#define OTHER_BEND 0.25f
enum { BENT_EVERY = 3 };

// A viewer notices what stands out from its surroundings more than its area says: an ear, a belt,
// the gap between the legs. So a pixel weighs more by its centre-surround contrast.
#define SALIENCE_WEIGHT 5.0f
// No one stripe stands out among many: colours count for less where their mean contrast is above
// this.
#define MAX_BUSYNESS 0.08f
enum { SURROUND_COLUMNS = 6, SURROUND_ROWS = 2 }; // each way
// For a pixel of one group that is drawn by another, whatever the colours. It keeps a head from
// melting into its shoulders.
#define GROUP_COST 0.15f
#define EYES_WEIGHT 0.3f // in all, as a fraction of a silhouette's area

typedef struct TargetRenderer {
    const Reference *reference;
    Targets *targets;
    Poser poser;
    uint64_t random;
    bool *drawn; // a triangle each
    const PenShape *eyes;
    int eye_count;
} TargetRenderer;

// A pixel each.
typedef struct TargetPixel {
    int colour;     // in the palette, or bare
    uint32_t exact; // the colour before it was matched to the palette
    float weight;
} TargetPixel;

// Half of the poses are the gait's, where there is one: it is what a player sees most.
static void take_pose(TargetRenderer *renderer, int view) {
    const Scene *scene = renderer->poser.scene;
    const Clip *clip = scene->clip_count ? &scene->clips[view / 2 % scene->clip_count] : NULL;
    if (scene->gait && (!clip || view % 2))
        clip = &scene->gait->keys;
    if (!clip) {
        poser_set(&renderer->poser, NULL);
        return;
    }
    poser_seek(&renderer->poser, clip,
               random_bits(&renderer->random) % (uint32_t)clip->frame_count);
}

static void bend_pose(TargetRenderer *renderer) {
    const Reference *reference = renderer->reference;
    Poser *poser = &renderer->poser;
    for (int s = 0; s < reference->segment_count; s++) {
        const Segment *segment = &reference->segments[s];
        if (segment->parent == NO_SEGMENT ||
            poser->scene->joints[segment->joint].parent == NO_JOINT)
            continue;
        vec3s axis = random_direction(&renderer->random);
        float angle =
            random_between(&renderer->random, 0, segment->is_hinge ? HINGE_BEND : OTHER_BEND);
        versors *rotation = &poser->local[segment->joint].rotation;
        *rotation = glms_quat_mul(*rotation, glms_quatv(angle, axis));
    }
    poser_set(poser, poser->local);
}

static float view_roll(int view) {
    return glm_rad(MAX_ROLL) * (2 * (float)fmod(view * 0.4142135624, 1) - 1);
}

// Any run of views is spread evenly over the directions, by the R2 low-discrepancy sequence.
static mat4s view_rotation(int view) {
    float yaw = (float)(2 * PI * fmod(view * 0.7548776662, 1));
    float pitch = glm_lerp(MIN_PITCH, MAX_PITCH, (float)fmod(0.5 + view * 0.5698402910, 1));
    mat4s rolled = glms_rotate_z(glms_mat4_identity(), view_roll(view));
    return glms_rotate_y(glms_rotate_x(rolled, glm_rad(pitch)), yaw);
}

// Sets the view's size and matrices, and returns the vertices in the id buffer's pixels, whose rows
// are scanlines.
static vec3s *frame_view(Arena *arena, Arena *work, TargetRenderer *renderer, int index) {
    const Reference *reference = renderer->reference;
    const Mesh *mesh = &reference->scene->mesh;
    TargetView *view = &renderer->targets->views[index];
    const vec3s *posed = poser_vertices(&renderer->poser);
    mat4s camera = glms_scale_uni(view_rotation(index), renderer->targets->pixels_per_metre);
    vec3s *vertices = NEW(work, vec3s, mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++)
        vertices[v] = matrix_point(camera, posed[v]);
    vec3s low = glms_vec3_fill(INFINITY), high = glms_vec3_fill(-INFINITY);
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        if (renderer->drawn[i / 3]) {
            low = glms_vec3_minv(low, vertices[mesh->triangles[i / 3].corners[i % 3]]);
            high = glms_vec3_maxv(high, vertices[mesh->triangles[i / 3].corners[i % 3]]);
        }
    }
    // The jitter keeps scanlines from falling at the same heights in every view.
    float margin = MARGIN + random_between(&renderer->random, 0, SCANLINE_STEP);
    vec3s shift = glms_vec3_sub(v3(margin, margin, 0), low);
    view->width = (int)fminf(high.x + shift.x + MARGIN, 2 * MAX_SIDE);
    view->scanline_count = (int)(fminf(high.y + shift.y + MARGIN, 2 * MAX_SIDE) / SCANLINE_STEP);
    for (int v = 0; v < mesh->vertex_count; v++) {
        vertices[v] = glms_vec3_add(vertices[v], shift);
        vertices[v].y /= SCANLINE_STEP;
    }
    view->level = (vec2s){{cosf(view_roll(index)), sinf(view_roll(index))}};
    camera.col[3] = glms_vec4(shift, 1);
    view->to_view = NEW(arena, mat4s, reference->segment_count);
    for (int s = 0; s < reference->segment_count; s++)
        view->to_view[s] =
            glms_mat4_mul(camera, renderer->poser.skinning[reference->segments[s].joint]);
    return vertices;
}

// An eye shows on the mesh wherever that is not well in front of it.
static void paint_eye(const TargetRenderer *renderer, const TargetView *view, const IdBuffer *ids,
                      const PenShape *eye, TargetPixel *pixels) {
    float zoom = renderer->targets->pixels_per_metre, size = renderer->reference->size;
    float width = glms_vec3_norm(eye->axes[0]), height = glms_vec3_norm(eye->axes[1]);
    float weight = fmaxf(EYES_WEIGHT * size * size / (2 * (float)PI * width * height), 1);
    Footprint footprint = footprint_of(eye, view->to_view, zoom);
    float cover = footprint.middle.z + (2 * width + 0.05f * size) * zoom;
    bool faces_eye = footprint.ellipse.aspect * glm_pow2(footprint.ellipse.half_height / zoom) >
                     0.45f * width * height;
    for (int row = scanline_from(view, footprint.low); row < scanline_from(view, footprint.top);
         row++) {
        Span span = footprint_span(&footprint, scanline_y(row));
        int first = (int)glm_clamp(span.left + 0.5f, 0, (float)view->width);
        for (int x = first; x < view->width && x + 0.5f < span.right; x++) {
            int at = row * view->width + x;
            int triangle = ids->triangles[at];
            if (triangle == NO_TRIANGLE)
                continue;
            bool is_face = renderer->reference->triangle_segments[triangle] == eye->segments[0];
            if ((is_face && faces_eye) || ids->depths[at] < cover)
                pixels[at] = (TargetPixel){
                    eye->colour, renderer->reference->palette[eye->colour].colour, weight};
        }
    }
}

// How much a pixel differs from those round it, from 0 to 1 in all.
typedef struct Surround {
    float outline; // by lying on the other side of the silhouette
    float colour;
} Surround;

static Surround surround_contrast(const Targets *targets, const IdBuffer *ids,
                                  const TargetPixel *pixels, int x, int y) {
    const float share = 1.0f / ((SURROUND_COLUMNS + 1) * (2 * SURROUND_ROWS + 1));
    int own = pixels[y * ids->width + x].colour;
    int left = max_int(x - SURROUND_COLUMNS, 0),
        right = min_int(x + SURROUND_COLUMNS, ids->width - 1);
    Surround sum = {0};
    for (int row = max_int(y - SURROUND_ROWS, 0);
         row <= min_int(y + SURROUND_ROWS, ids->height - 1); row++) {
        for (int column = left; column <= right; column += 2) {
            int other = pixels[row * ids->width + column].colour;
            bool is_outline = own == targets->bare || other == targets->bare;
            *(is_outline ? &sum.outline : &sum.colour) += share * targets->contrasts[own][other];
        }
    }
    return sum;
}

static void weigh_by_salience(Arena *work, const Targets *targets, const IdBuffer *ids,
                              TargetPixel *pixels) {
    int count = ids->width * ids->height;
    Surround *surrounds = NEW(work, Surround, count);
    float busyness = FLT_MIN, covered = 0;
    for (int i = 0; i < count; i++) {
        surrounds[i] = surround_contrast(targets, ids, pixels, i % ids->width, i / ids->width);
        busyness += surrounds[i].colour;
        covered += pixels[i].colour != targets->bare;
    }
    float calm = fminf(MAX_BUSYNESS * covered / busyness, 1);
    for (int i = 0; i < count; i++) {
        float contrast = surrounds[i].outline + calm * surrounds[i].colour;
        pixels[i].weight *= 1 + SALIENCE_WEIGHT * contrast * contrast * contrast;
    }
}

static TargetPixel mesh_pixel(const Reference *reference, int triangle) {
    int colour = reference->triangle_colours[triangle];
    return (TargetPixel){colour, reference->exact_colours[triangle],
                         reference->palette[colour].weight};
}

static TargetPixel *paint_view(Arena *work, const TargetRenderer *renderer, const TargetView *view,
                               const IdBuffer *ids) {
    const Reference *reference = renderer->reference;
    int count = ids->width * ids->height;
    TargetPixel *pixels = NEW(work, TargetPixel, count);
    for (int i = 0; i < count; i++)
        pixels[i] = ids->triangles[i] == NO_TRIANGLE
                        ? (TargetPixel){renderer->targets->bare, .weight = SPILL_COST}
                        : mesh_pixel(reference, ids->triangles[i]);
    weigh_by_salience(work, renderer->targets, ids, pixels);
    for (int i = renderer->eye_count - 1; i >= 0; i--) // the whites first
        paint_eye(renderer, view, ids, &renderer->eyes[i], pixels);
    return pixels;
}

static float pixel_cost(const Reference *reference, int bare, int drawn, TargetPixel pixel) {
    if (drawn == bare || pixel.colour == bare)
        return drawn == pixel.colour ? 0 : pixel.weight;
    const Swatch *swatch = &reference->palette[drawn];
    BodyGroup group = reference->palette[pixel.colour].group;
    float mismatch = swatch->group == group ? 0 : group == GROUP_EYES ? 1 : GROUP_COST;
    return pixel.weight * fminf(colour_contrast(swatch->colour, pixel.exact) + mismatch, 1);
}

static void sum_costs(Arena *arena, const Reference *reference, Targets *targets, TargetView *view,
                      const TargetPixel *pixels) {
    int bare = targets->bare;
    view->sums = NEW(arena, float, view->scanline_count *(bare + 1) * (view->width + 2));
    for (int drawn = 0; drawn <= bare; drawn++) {
        for (int row = 0; row < view->scanline_count; row++) {
            const TargetPixel *line = pixels + row * view->width;
            float *sums = scanline_sums(targets, view, row, drawn);
            for (int x = 0; x < view->width; x++)
                sums[x + 1] = sums[x] + pixel_cost(reference, bare, drawn, line[x]);
            sums[view->width + 1] = sums[view->width]; // so that the right edge interpolates too
            targets->bare_cost += drawn == bare ? sums[view->width] : 0;
        }
    }
}

Targets *render_targets(Arena *arena, const Reference *reference, const Scene *posed,
                        const PenShape *eyes, int eye_count) {
    const Mesh *mesh = &reference->scene->mesh;
    Targets *targets = NEW(arena, Targets, 1);
    targets->bare = reference->colour_count;
    targets->pixels_per_metre =
        fminf(PIXELS_PER_SIZE / reference->size, MAX_SIDE / bounding_cube(mesh).size);
    TargetRenderer renderer = {reference,   targets,      poser_new(arena, posed),
                               .random = 1, .eyes = eyes, .eye_count = eye_count};
    renderer.drawn = NEW(arena, bool, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        renderer.drawn[t] = reference->triangle_segments[t] != NO_SEGMENT;
    for (int a = 0; a <= targets->bare; a++)
        for (int b = 0; b <= targets->bare; b++)
            targets->contrasts[a][b] =
                a == targets->bare || b == targets->bare
                    ? (float)(a != b)
                    : colour_contrast(reference->palette[a].colour, reference->palette[b].colour);
    for (int i = 0; i < TARGET_COUNT; i++) {
        Arena work = {0};
        TargetView *view = &targets->views[i];
        take_pose(&renderer, i);
        if (i % BENT_EVERY == 0)
            bend_pose(&renderer);
        const vec3s *vertices = frame_view(arena, &work, &renderer, i);
        IdBuffer ids =
            render_ids(&work, view->width, view->scanline_count, mesh, vertices, renderer.drawn);
        sum_costs(arena, reference, targets, view, paint_view(&work, &renderer, view, &ids));
        arena_free(&work);
    }
    return targets;
}
