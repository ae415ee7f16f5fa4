// Agglomerative clustering of the visible colours, for each group of the body apart.
#include "figure/likeness/palette.h"

#include "figure/shades.h"

enum { BIN_BITS = 4, BIN_COUNT = 1 << 3 * BIN_BITS };

// Distances between colours, whose channels run from 0 to 255.
#define FULL_CONTRAST 160.0f
#define SAME_COLOUR 14.0f
#define MIN_LIMB_CONTRAST 25.0f // an arm that is closer to the trunk would be lost against it

#define SHADES_APART 40.0f // colours that are further apart would average to mud
#define TOO_DARK 70.0f     // in its brightest channel, for a darker shade to show

#define LIGHTNESS_WEIGHT 0.4f // textures have light and shade painted in, so hue counts for more
#define HUE_WEIGHT 2.0f
#define MIN_COLOUR_AREA 0.002f // of the visible surface

// Weights in the fit. An accent has less of the surface than this, and is this far from the main
// colour of its group.
#define ACCENT_AREA 0.04f
#define ACCENT_DISTANCE 80.0f
#define ACCENT_WEIGHT 1.6f
#define HEAD_WEIGHT 1.2f

typedef struct GroupPalette {
    int most;       // swatches; in all, two fewer than MAX_PALETTE, for the eyes
    float distinct; // clusters that are closer are one colour with shading on it
} GroupPalette;

// A prop has few moves to spare for shading.
static const GroupPalette GROUP_PALETTES[GROUP_EYES] = {
    [GROUP_TRUNK] = {8, 25}, [GROUP_HEAD] = {6, 25}, [GROUP_ARMS] = {4, 30},
    [GROUP_LEGS] = {5, 25},  [GROUP_HELD] = {3, 60},
};

typedef struct SwatchCluster {
    vec3s mean;
    float area;
} SwatchCluster;

float colour_contrast(uint32_t a, uint32_t b) {
    return fminf(glms_vec3_distance(colour_to_bytes(a), colour_to_bytes(b)) / FULL_CONTRAST, 1);
}

static float hue_distance(vec3s a, vec3s b) {
    vec3s apart = glms_vec3_sub(a, b);
    float sum = apart.x + apart.y + apart.z, lightness = sum * sum / 3;
    return sqrtf(LIGHTNESS_WEIGHT * lightness +
                 HUE_WEIGHT * fmaxf(glms_vec3_norm2(apart) - lightness, 0));
}

static void add_to_bin(SwatchCluster *bins, uint32_t colour) {
    uint32_t bin = 0;
    for (int shift = 8 - BIN_BITS; shift < 24; shift += 8)
        bin = bin << BIN_BITS | (colour >> shift & ((1 << BIN_BITS) - 1));
    bins[bin].mean = glms_vec3_add(bins[bin].mean, colour_to_bytes(colour));
    bins[bin].area++;
}

// In place: sums become means, and counts fractions of `total`. Returns how many are not empty.
static int bins_to_clusters(SwatchCluster *clusters, int total) {
    int count = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        if (clusters[bin].area > 0)
            clusters[count++] = (SwatchCluster){
                glms_vec3_divs(clusters[bin].mean, clusters[bin].area), clusters[bin].area / total};
    return count;
}

// What is lost when `lesser` joins `greater`, or INFINITY if they should stay apart. Area counts by
// its square root, less than in Ward's method, so that a small accent such as a belt survives.
static float merge_cost(SwatchCluster lesser, SwatchCluster greater, float distinct) {
    float distance = hue_distance(lesser.mean, greater.mean);
    bool may_merge = distance < distinct || lesser.area < MIN_COLOUR_AREA;
    return may_merge ? distance * distance * sqrtf(lesser.area) : INFINITY;
}

static bool merge_closest(SwatchCluster *clusters, int *count, GroupPalette limits) {
    int lesser = 0, greater = 0;
    float least = INFINITY;
    for (int a = 0; a < *count; a++) {
        for (int b = 0; b < *count; b++) {
            if (a == b || clusters[a].area > clusters[b].area)
                continue;
            float cost = merge_cost(clusters[a], clusters[b],
                                    *count > limits.most ? INFINITY : limits.distinct);
            if (cost < least)
                least = cost, lesser = a, greater = b;
        }
    }
    if (least == INFINITY)
        return false;
    // Shades of one colour are averaged. Different colours would only make mud.
    SwatchCluster *kept = &clusters[greater], lost = clusters[lesser];
    kept->area += lost.area;
    if (hue_distance(kept->mean, lost.mean) < SHADES_APART)
        kept->mean = glms_vec3_lerp(kept->mean, lost.mean, lost.area / kept->area);
    clusters[lesser] = clusters[--*count];
    return true;
}

// Merging takes cubic time, so the rarest of very many bins go first. They are matched to the
// palette afterwards, like all the rest.
static int drop_rarest(SwatchCluster *clusters, int count) {
    enum { MAX_CLUSTERS = 160 };
    for (; count > MAX_CLUSTERS; count--) {
        int rarest = 0;
        for (int i = 1; i < count; i++)
            rarest = clusters[i].area < clusters[rarest].area ? i : rarest;
        clusters[rarest] = clusters[count - 1];
    }
    return count;
}

static BodyGroup triangle_group(const Reference *reference, int triangle) {
    int segment = reference->triangle_segments[triangle];
    return segment == NO_SEGMENT ? GROUP_TRUNK : reference->segments[segment].group;
}

// k-medians by Weiszfeld's iteration, from where merging left the clusters. Unlike a mean, a median
// lands on a flat material's own colour, whatever was tucked into its cluster.
static void settle_clusters(SwatchCluster *clusters, int count, const SwatchCluster *bins,
                            int bin_count) {
    enum { ITERATIONS = 10 };
    const float softening = 3; // keeps a bin at the median from weighing infinitely
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        SwatchCluster sums[MAX_PALETTE] = {0};
        float weights[MAX_PALETTE] = {0};
        for (const SwatchCluster *bin = bins; bin < bins + bin_count; bin++) {
            int nearest = 0;
            for (int i = 1; i < count; i++)
                if (hue_distance(bin->mean, clusters[i].mean) <
                    hue_distance(bin->mean, clusters[nearest].mean))
                    nearest = i;
            float weight =
                bin->area / (hue_distance(bin->mean, clusters[nearest].mean) + softening);
            sums[nearest].mean = glms_vec3_muladds(bin->mean, weight, sums[nearest].mean);
            sums[nearest].area += bin->area;
            weights[nearest] += weight;
        }
        for (int i = 0; i < count; i++)
            if (weights[i] > 0)
                clusters[i] =
                    (SwatchCluster){glms_vec3_divs(sums[i].mean, weights[i]), sums[i].area};
    }
}

static void add_swatches(Arena *arena, Reference *reference, SurfaceSamples samples,
                         BodyGroup group) {
    SwatchCluster *clusters = NEW(arena, SwatchCluster, BIN_COUNT);
    for (int i = 0; i < samples.count; i++) {
        int triangle = samples.items[i].triangle;
        if (triangle_group(reference, triangle) == group)
            add_to_bin(clusters, reference->scene->mesh.triangles[triangle].colour);
    }
    int count = drop_rarest(clusters, bins_to_clusters(clusters, samples.count));
    int bin_count = count;
    const SwatchCluster *bins = COPY(arena, clusters, count);
    while (merge_closest(clusters, &count, GROUP_PALETTES[group]))
        continue;
    settle_clusters(clusters, count, bins, bin_count);
    for (int i = 0; i < count; i++)
        reference->palette[reference->colour_count++] =
            (Swatch){colour_from_bytes(clusters[i].mean), group, .area = clusters[i].area};
}

static int nearest_swatch(const Reference *reference, BodyGroup group, uint32_t colour) {
    float least = INFINITY;
    int nearest = 0;
    for (int i = 0; i < reference->colour_count; i++) {
        const Swatch *swatch = &reference->palette[i];
        float distance = swatch->group == group ? hue_distance(colour_to_bytes(swatch->colour),
                                                               colour_to_bytes(colour))
                                                : INFINITY;
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

int palette_add_eye(Reference *reference, uint32_t colour) {
    reference->palette[reference->colour_count] = (Swatch){colour, .group = GROUP_EYES};
    return reference->colour_count++;
}

static bool are_within(uint32_t a, uint32_t b, float distance) {
    return colour_contrast(a, b) < distance / FULL_CONTRAST;
}

// NULL for a group with none.
static const Swatch *main_swatch(const Swatch *palette, int count, BodyGroup group) {
    const Swatch *largest = NULL;
    for (const Swatch *swatch = palette; swatch < palette + count; swatch++)
        if (swatch->group == group && (!largest || swatch->area > largest->area))
            largest = swatch;
    return largest;
}

// Whether it would be lost against the main colours of what it passes in front of: the trunk, and
// for a prop the head too.
static bool is_lost(const Swatch *palette, int count, BodyGroup group, uint32_t colour) {
    for (const Swatch *other = palette; other < palette + count; other++) {
        bool is_behind = other->group == GROUP_TRUNK
                             ? group == GROUP_ARMS || group == GROUP_HELD
                             : other->group == GROUP_HEAD && group == GROUP_HELD;
        if (is_behind && other->area > 0.6f * main_swatch(palette, count, other->group)->area &&
            are_within(colour, other->colour, MIN_LIMB_CONTRAST))
            return true;
    }
    return false;
}

// Strokes have no lighting, so an arm or a sword of the trunk's colour would vanish in front of it.
// This gives the nearest shade that shows. A prop goes lighter, as steel is, and an arm darker
// unless it is the lighter already; but only while there is room that way.
static uint32_t set_off(const Swatch *palette, int count, BodyGroup group, uint32_t colour) {
    enum { STEP = 2, MAX_SHIFT = 64 };
    const Swatch *trunk = main_swatch(palette, count, GROUP_TRUNK);
    vec3s channels = colour_to_bytes(colour);
    float brightest = glms_vec3_max(channels);
    bool lightens = group == GROUP_HELD || brightest < TOO_DARK ||
                    (trunk && brightest > glms_vec3_max(colour_to_bytes(trunk->colour)) + 2 * STEP);
    for (int way = 0; way < 2; way++, lightens = !lightens) {
        for (int shift = 0; shift < MAX_SHIFT && shift < (lightens ? 255 - brightest : brightest);
             shift += STEP) {
            vec3s shade = lightens ? glms_vec3_adds(channels, shift)
                                   : glms_vec3_scale(channels, 1 - shift / brightest);
            if (!is_lost(palette, count, group, colour_from_bytes(shade)))
                return colour_from_bytes(shade);
        }
    }
    return colour;
}

// What a swatch is drawn in: the colour of the largest that looks the same, set off if need be.
static uint32_t final_colour(const Swatch *palette, int count, const Swatch *swatch) {
    const Swatch *like = swatch;
    for (const Swatch *other = palette; other < palette + count; other++)
        if (other->area > like->area && are_within(other->colour, swatch->colour, SAME_COLOUR))
            like = other;
    bool shows = !is_lost(palette, count, swatch->group, like->colour);
    return shows ? like->colour : set_off(palette, count, swatch->group, swatch->colour);
}

// A belt or a badge says more about who it is than its area does.
static float swatch_weight(const Swatch *palette, int count, const Swatch *swatch) {
    uint32_t ground = main_swatch(palette, count, swatch->group)->colour;
    bool is_accent =
        swatch->area < ACCENT_AREA &&
        hue_distance(colour_to_bytes(ground), colour_to_bytes(swatch->colour)) > ACCENT_DISTANCE;
    return is_accent ? ACCENT_WEIGHT : swatch->group == GROUP_HEAD ? HEAD_WEIGHT : 1;
}

void find_palette(Arena *arena, Reference *reference, SurfaceSamples samples) {
    const Mesh *mesh = &reference->scene->mesh;
    for (BodyGroup group = GROUP_TRUNK; group < GROUP_EYES; group++)
        add_swatches(arena, reference, samples, group);
    reference->triangle_colours = NEW(arena, int, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++)
        reference->triangle_colours[t] =
            nearest_swatch(reference, triangle_group(reference, t), mesh->triangles[t].colour);
    for (int i = 0; i < samples.count; i++)
        reference->points[i].colour = reference->triangle_colours[samples.items[i].triangle];

    const Swatch *found = COPY(arena, reference->palette, reference->colour_count);
    for (int i = 0; i < reference->colour_count; i++) {
        reference->palette[i].colour = final_colour(found, reference->colour_count, &found[i]);
        reference->palette[i].weight = swatch_weight(found, reference->colour_count, &found[i]);
    }
    reference->exact_colours = NEW(arena, uint32_t, mesh->triangle_count);
    for (int t = 0; t < mesh->triangle_count; t++) {
        int i = reference->triangle_colours[t];
        vec3s detail = glms_vec3_sub(colour_to_bytes(mesh->triangles[t].colour),
                                     colour_to_bytes(found[i].colour));
        vec3s colour = glms_vec3_add(detail, colour_to_bytes(reference->palette[i].colour));
        reference->exact_colours[t] = colour_from_bytes(glms_vec3_clamp(colour, 0, 255));
    }
}
