// Holds rendered frames as runs, and chooses their palette by variance-based colour quantization:
// like median cut, but the cluster with the largest squared error is split, at its mean.
#include "write/recording.h"

enum { ALL_COLOURS = 1 << 24, LONGEST_RUN = 256 };

void recording_add(Recording *recording, const Canvas *frame) {
    recording->width = frame->width;
    recording->height = frame->height;
    recording->frame_count++;
    int count = frame->width * frame->height;
    for (int at = 0, length; at < count; at += length) {
        uint32_t colour = frame->pixels[at];
        for (length = 1; length < LONGEST_RUN && at + length < count; length++)
            if (frame->pixels[at + length] != colour)
                break;
        LIST_ADD(recording->arena, recording->runs, colour | (uint32_t)(length - 1) << 24);
    }
}

typedef struct WeightedColour {
    uint32_t colour;
    uint32_t weight; // its pixels, up to 65,535 so that the backdrop does not take every colour
} WeightedColour;

typedef struct ColourCluster {
    WeightedColour *colours;
    double mean[3];
    int count;
    int axis;     // the channel in which it spreads most
    double error; // the weighted sum of squared distances from the mean in that channel
} ColourCluster;

static int channel(uint32_t colour, int axis) {
    return (int)(colour >> 8 * axis & 0xFF);
}

static ColourCluster cluster_of(WeightedColour *colours, int count) {
    ColourCluster cluster = {.colours = colours, .count = count};
    for (int axis = 0; axis < 3; axis++) {
        double weight = 0, sum = 0, error = 0;
        for (int i = 0; i < count; i++) {
            weight += colours[i].weight;
            sum += (double)colours[i].weight * channel(colours[i].colour, axis);
        }
        cluster.mean[axis] = sum / weight;
        for (int i = 0; i < count; i++) {
            double off = channel(colours[i].colour, axis) - cluster.mean[axis];
            error += colours[i].weight * off * off;
        }
        if (error > cluster.error) {
            cluster.error = error;
            cluster.axis = axis;
        }
    }
    return cluster;
}

// Cuts a cluster in two at its mean, and returns the upper part.
static ColourCluster split(ColourCluster *cluster) {
    WeightedColour *colours = cluster->colours;
    int lower = 0, count = cluster->count;
    for (int i = 0; i < count; i++) {
        WeightedColour colour_entry = colours[i];
        if (channel(colour_entry.colour, cluster->axis) < cluster->mean[cluster->axis]) {
            colours[i] = colours[lower];
            colours[lower++] = colour_entry;
        }
    }
    *cluster = cluster_of(colours, lower);
    return cluster_of(colours + lower, count - lower);
}

static uint16_t nearest(const GifPalette *palette, uint32_t colour) {
    int best = 0, min_distance = INT32_MAX;
    for (int i = 0; i < palette->count; i++) {
        int distance = colour_distance_squared(colour, palette->colours[i]);
        if (distance < min_distance) {
            min_distance = distance;
            best = i;
        }
    }
    return (uint16_t)best;
}

// The recording's distinct colours as one cluster. `histogram` has a zero for every colour.
static ColourCluster all_colours(const Recording *recording, uint16_t *histogram) {
    LIST(WeightedColour) colours = {0};
    for (int i = 0; i < recording->runs.count; i++) {
        uint32_t colour = recording->runs.items[i] % ALL_COLOURS;
        uint32_t pixels = histogram[colour] + (recording->runs.items[i] >> 24) + 1;
        if (histogram[colour] == 0)
            LIST_ADD(recording->arena, colours, (WeightedColour){.colour = colour});
        histogram[colour] = pixels < UINT16_MAX ? (uint16_t)pixels : UINT16_MAX;
    }
    for (int i = 0; i < colours.count; i++)
        colours.items[i].weight = histogram[colours.items[i].colour];
    return cluster_of(colours.items, colours.count);
}

GifPalette recording_palette(const Recording *recording) {
    GifPalette palette = {.count = 1, .index = NEW(recording->arena, uint16_t, ALL_COLOURS)};
    ColourCluster all = all_colours(recording, palette.index), clusters[MAX_GIF_COLOURS] = {all};
    while (palette.count < MAX_GIF_COLOURS) {
        ColourCluster *worst = clusters;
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
        palette.index[all.colours[i].colour] = nearest(&palette, all.colours[i].colour);
    return palette;
}
