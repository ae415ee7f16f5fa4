// Holds a film's frames, and chooses its colours by splitting the set of all of them.
#include "write/reel.h"

enum { ALL_COLOURS = 1 << 24, LONGEST_RUN = 256 };

void reel_add(Reel *reel, const Canvas *frame) {
    reel->width = frame->width;
    reel->height = frame->height;
    reel->frame_count++;
    int count = frame->width * frame->height;
    for (int at = 0, length; at < count; at += length) {
        uint32_t colour = frame->pixels[at];
        for (length = 1; length < LONGEST_RUN && at + length < count; length++)
            if (frame->pixels[at + length] != colour)
                break;
        LIST_ADD(reel->arena, reel->runs, colour | (uint32_t)(length - 1) << 24);
    }
}

typedef struct Shade {
    uint32_t colour;
    uint32_t weight; // its pixels, up to 65,535 so that the backdrop does not take every colour
} Shade;

typedef struct Cluster {
    Shade *shades;
    double mean[3];
    int count;
    int axis;     // the channel in which it spreads most
    double error; // the weighted sum of squared distances from the mean in that channel
} Cluster;

static int channel(uint32_t colour, int axis) {
    return (int)(colour >> 8 * axis & 0xFF);
}

static Cluster cluster_of(Shade *shades, int count) {
    Cluster cluster = {.shades = shades, .count = count};
    for (int axis = 0; axis < 3; axis++) {
        double weight = 0, sum = 0, error = 0;
        for (int i = 0; i < count; i++) {
            weight += shades[i].weight;
            sum += (double)shades[i].weight * channel(shades[i].colour, axis);
        }
        cluster.mean[axis] = sum / weight;
        for (int i = 0; i < count; i++) {
            double off = channel(shades[i].colour, axis) - cluster.mean[axis];
            error += shades[i].weight * off * off;
        }
        if (error > cluster.error) {
            cluster.error = error;
            cluster.axis = axis;
        }
    }
    return cluster;
}

// Cuts a cluster in two at its mean, and returns the upper part.
static Cluster split(Cluster *cluster) {
    Shade *shades = cluster->shades;
    int lower = 0, count = cluster->count;
    for (int i = 0; i < count; i++) {
        Shade shade = shades[i];
        if (channel(shade.colour, cluster->axis) < cluster->mean[cluster->axis]) {
            shades[i] = shades[lower];
            shades[lower++] = shade;
        }
    }
    *cluster = cluster_of(shades, lower);
    return cluster_of(shades + lower, count - lower);
}

static uint16_t nearest(const ReelPalette *palette, uint32_t colour) {
    int best = 0, least = INT32_MAX;
    for (int i = 0; i < palette->count; i++) {
        int distance = colour_gap(colour, palette->colours[i]);
        if (distance < least) {
            least = distance;
            best = i;
        }
    }
    return (uint16_t)best;
}

// The film's distinct colours as one cluster. `tally` has a zero for every colour.
static Cluster all_shades(const Reel *reel, uint16_t *tally) {
    LIST(Shade) shades = {0};
    for (int i = 0; i < reel->runs.count; i++) {
        uint32_t colour = reel->runs.items[i] % ALL_COLOURS;
        uint32_t pixels = tally[colour] + (reel->runs.items[i] >> 24) + 1;
        if (tally[colour] == 0)
            LIST_ADD(reel->arena, shades, (Shade){.colour = colour});
        tally[colour] = pixels < UINT16_MAX ? (uint16_t)pixels : UINT16_MAX;
    }
    for (int i = 0; i < shades.count; i++)
        shades.items[i].weight = tally[shades.items[i].colour];
    return cluster_of(shades.items, shades.count);
}

ReelPalette reel_palette(const Reel *reel) {
    ReelPalette palette = {.count = 1, .index = NEW(reel->arena, uint16_t, ALL_COLOURS)};
    Cluster all = all_shades(reel, palette.index), clusters[MAX_REEL_COLOURS] = {all};
    while (palette.count < MAX_REEL_COLOURS) {
        Cluster *worst = clusters;
        for (int i = 1; i < palette.count; i++)
            if (clusters[i].error > worst->error)
                worst = &clusters[i];
        if (worst->error == 0)
            break;
        clusters[palette.count++] = split(worst);
    }
    for (int i = 0; i < palette.count; i++)
        for (int axis = 0; axis < 3; axis++)
            palette.colours[i] |= (uint32_t)(clusters[i].mean[axis] + 0.5) << 8 * axis;
    for (int i = 0; i < all.count; i++)
        palette.index[all.shades[i].colour] = nearest(&palette, all.shades[i].colour);
    return palette;
}
