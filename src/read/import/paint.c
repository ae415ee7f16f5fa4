// Gives each face its UVs, and one flat colour from its material, its images and its vertices.
#include "read/import/paint.h"

// A face whose mean opacity is below this is clear. Corneas, lenses and blushes fall under it, and
// cards of hair stay above.
#define MIN_OPACITY 0.2f

enum { FINE_STEPS = 6, MAX_POINTS = FINE_STEPS * FINE_STEPS };

// The points of a face at which its images are sampled.
typedef struct FacePoints {
    int count;
    vec3s barycentric[MAX_POINTS];
} FacePoints;

// The centroid, and halfway from it to each corner: well inside, so clear of an atlas's borders.
static const FacePoints COARSE_POINTS = {.count = 4,
                                         .barycentric = {{{4 / 6.0f, 1 / 6.0f, 1 / 6.0f}},
                                                         {{1 / 6.0f, 4 / 6.0f, 1 / 6.0f}},
                                                         {{1 / 6.0f, 1 / 6.0f, 4 / 6.0f}},
                                                         {{1 / 3.0f, 1 / 3.0f, 1 / 3.0f}}}};

// The centroids of equal small triangles that tile the face, to find how much of it is cut out.
static const FacePoints *fine_points(FacePoints *points) {
    points->count = 0;
    for (int row = 0; row < FINE_STEPS; row++)
        for (int i = 0; i < 2 * (FINE_STEPS - row) - 1; i++) {
            int column = i / 2;
            float inset = (i % 2 + 1) / 3.0f;
            float b = (row + inset) / FINE_STEPS, c = (column + inset) / FINE_STEPS;
            points->barycentric[points->count++] = v3(1 - b - c, b, c);
        }
    return points;
}

static float wrapped(float coordinate, TextureWrap wrap) {
    if (wrap == WRAP_MIRROR)
        return 1 - fabsf(coordinate - 2 * floorf(coordinate / 2) - 1);
    return wrap == WRAP_REPEAT ? coordinate - floorf(coordinate) : coordinate;
}

// The nearest texel, from 0 to 255 in each channel.
static vec4s texel_at(const TextureMap *map, const vec2s uvs[3], vec3s barycentric) {
    const Texture *texture = map->texture;
    // From one corner, so that a face whose corners share a place on a palette stays exactly there.
    float u =
        uvs[0].x + barycentric.y * (uvs[1].x - uvs[0].x) + barycentric.z * (uvs[2].x - uvs[0].x);
    float v =
        uvs[0].y + barycentric.y * (uvs[1].y - uvs[0].y) + barycentric.z * (uvs[2].y - uvs[0].y);
    int sides[2] = {texture->width, texture->height}, at[2];
    for (int i = 0; i < 2; i++) {
        const float *row = map->transform[i];
        float coordinate = wrapped(row[0] * u + row[1] * v + row[2], map->wrap[i]);
        at[i] = (int)fminf(fmaxf(coordinate * sides[i], 0), sides[i] - 1);
    }
    const uint8_t *texel = texture->texels + 4 * (at[1] * texture->width + at[0]);
    return (vec4s){{texel[0], texel[1], texel[2], texel[3]}};
}

static bool shows_map(const ImportMaterial *material, const FaceAttributes *face, int role) {
    return material->maps[role].texture && face->mapped[role];
}

static vec4s base_at(const ImportMaterial *material, const FaceAttributes *face, vec3s point) {
    if (!shows_map(material, face, MAP_BASE))
        return (vec4s){{255, 255, 255, 255}};
    vec4s base = texel_at(&material->maps[MAP_BASE], face->uvs[MAP_BASE], point);
    for (int role = MAP_FIRST_LAYER; role <= MAP_LAST_LAYER && shows_map(material, face, role);
         role++) {
        const TextureMap *map = &material->maps[role];
        vec4s layer = texel_at(map, face->uvs[role], point);
        vec3s under = glms_vec3(base), over = glms_vec3(layer);
        if (map->blend != LAYER_OVER)
            over = map->blend == LAYER_ADD
                       ? glms_vec3_minv(glms_vec3_add(under, over), v3(255, 255, 255))
                       : glms_vec3_divs(glms_vec3_mul(under, over), 255);
        float cover = map->weight * layer.w / 255;
        base = glms_vec4(glms_vec3_lerp(under, over, cover), base.w + cover * (255 - base.w));
    }
    return base;
}

// From 0 to 1, given the base's alpha there.
static float opacity_at(const ImportMaterial *material, const FaceAttributes *face, vec3s point,
                        float alpha) {
    if (material->alpha_mode == ALPHA_OPAQUE)
        return 1;
    if (shows_map(material, face, MAP_OPACITY)) {
        const TextureMap *map = &material->maps[MAP_OPACITY];
        vec4s texel = texel_at(map, face->uvs[MAP_OPACITY], point);
        alpha = map->texture->has_alpha ? texel.w : glms_vec3_max(glms_vec3(texel));
    }
    alpha = alpha / 255 * material->alpha;
    if (face->coloured && material->vertex_colouring == VERTEX_COLOURS_MULTIPLY)
        alpha *= face->colour.w;
    return material->alpha_mode == ALPHA_MASK ? (float)(alpha >= material->alpha_cutoff)
                                              : glm_clamp_zo(alpha);
}

// What a material's images come to over a face.
typedef struct ImageMeans {
    vec3s base, emission; // sRGB
    float opacity, peak_opacity;
} ImageMeans;

static bool is_cut_out(const ImportMaterial *material) {
    const Texture *base = material->maps[MAP_BASE].texture;
    return (material->alpha_mode == ALPHA_MASK || material->alpha_mode == ALPHA_BLEND) &&
           (material->maps[MAP_OPACITY].texture || (base && base->has_alpha));
}

// Colours are weighted by opacity, so the gaps between strands of hair count for little.
static ImageMeans sample_images(const ImportMaterial *material, const FaceAttributes *face) {
    FacePoints fine;
    const FacePoints *points = is_cut_out(material) ? fine_points(&fine) : &COARSE_POINTS;
    ImageMeans sums = {0};
    float total = 0;
    for (int i = 0; i < points->count; i++) {
        vec3s point = points->barycentric[i], emission = v3(255, 255, 255);
        vec4s base = base_at(material, face, point);
        if (shows_map(material, face, MAP_EMISSION))
            emission =
                glms_vec3(texel_at(&material->maps[MAP_EMISSION], face->uvs[MAP_EMISSION], point));
        float opacity = opacity_at(material, face, point, base.w);
        float weight = !material->states_alpha_mode && material->alpha_mode == ALPHA_OPAQUE
                           ? base.w + 1
                           : fmaxf(opacity, 1e-6f);
        sums.base = glms_vec3_muladds(glms_vec3(base), weight, sums.base);
        sums.emission = glms_vec3_muladds(emission, weight, sums.emission);
        sums.opacity += opacity;
        sums.peak_opacity = fmaxf(sums.peak_opacity, opacity);
        total += weight;
    }
    return (ImageMeans){.base = glms_vec3_divs(sums.base, 255 * total),
                        .emission = glms_vec3_divs(sums.emission, 255 * total),
                        .opacity = sums.opacity / points->count,
                        .peak_opacity = sums.peak_opacity};
}

static uint32_t base_colour(const ImportMaterial *material, const FaceAttributes *face,
                            vec3s texel) {
    bool tinted = face->coloured && material->vertex_colouring == VERTEX_COLOURS_MULTIPLY;
    vec3s factor = tinted ? glms_vec3_mul(material->base_colour, glms_vec3(face->colour))
                          : material->base_colour;
    if (shows_map(material, face, MAP_BASE))
        return colour_pack(glms_vec3_eq(factor, 1)
                               ? texel
                               : srgb_from_linear(glms_vec3_mul(factor, linear_from_srgb(texel))));
    if (face->coloured && material->vertex_colouring == VERTEX_COLOURS_REPLACE)
        return colour_pack(glms_vec3(face->colour));
    return tinted ? colour_pack(srgb_from_linear(factor)) : material->plain;
}

// Exporters write NaN for the UVs of flat faces, and no image repeats a million times.
static vec2s placed_uv(const TextureMap *map, vec2s uv) {
    vec2s placed;
    for (int i = 0; i < 2; i++) {
        const float *row = map->transform[i];
        float coordinate = row[0] * uv.x + row[1] * uv.y + row[2];
        placed.raw[i] = fabsf(coordinate) < 1e6f ? coordinate : 0;
    }
    return placed;
}

static void place_images(const ImportMaterial *material, const FaceAttributes *face,
                         FacePaint *paint) {
    const float same_place = 1e-4f; // of the image's side
    int first = 0;
    while (first < MAP_ROLES && !shows_map(material, face, first))
        first++;
    first = first < MAP_ROLES ? first : MAP_BASE;
    paint->use.has_uvs = face->mapped[first];
    for (int i = 0; paint->use.has_uvs && i < 3; i++)
        paint->uvs[i] = placed_uv(&material->maps[first], face->uvs[first][i]);
    for (int role = first; role < MAP_ROLES; role++) {
        if (!shows_map(material, face, role))
            continue;
        bool strays = false;
        for (int i = 0; i < 3; i++)
            strays |= glms_vec2_distance(placed_uv(&material->maps[role], face->uvs[role][i]),
                                         paint->uvs[i]) > same_place;
        *(strays ? &paint->use.strays : &paint->use.maps) |= (uint8_t)(1 << role);
    }
}

static bool is_tinted(const ImportMaterial *material, const FaceAttributes *face) {
    if (material->vertex_colouring == VERTEX_COLOURS_MULTIPLY)
        return face->coloured && colour_pack(glms_vec3(face->colour)) != 0xFFFFFF;
    return face->coloured && material->vertex_colouring == VERTEX_COLOURS_REPLACE;
}

FacePaint paint_face(const ImportMaterial *material, const FaceAttributes *face) {
    ImageMeans means = sample_images(material, face);
    FacePaint paint = {.colour = base_colour(material, face, means.base),
                       .use.tinted = is_tinted(material, face)};
    place_images(material, face, &paint);
    if (means.opacity < MIN_OPACITY) {
        paint.sheer = is_cut_out(material) && means.peak_opacity >= MIN_OPACITY;
        paint.clear = !paint.sheer;
    }
    bool lacks_uvs = material->maps[MAP_EMISSION].texture && !face->mapped[MAP_EMISSION];
    if (glms_vec3_max(material->emission) > 0 && !lacks_uvs) {
        vec3s emitted = glms_vec3_mul(material->emission, linear_from_srgb(means.emission));
        vec3s reflected = linear_from_srgb(colour_unpack(paint.colour));
        paint.colour = colour_pack(srgb_from_linear(glms_vec3_add(reflected, emitted)));
    }
    return paint;
}
