/* Hands a lope_surface, its images and its materials to OpenGL. */
#include "model.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#include <stb/stb_image.h>
#include <stddef.h>
#include <stdlib.h>

/* Linear blend skinning. A vertex that no joint moves has no weights, and stays where it is. */
static const char VERTEX_SHADER[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec3 srgb;\n"
    "layout(location = 4) in vec4 joints;\n"
    "layout(location = 5) in vec4 weights;\n"
    "uniform sampler2D skinning;\n"
    "uniform mat4 world, view_projection;\n"
    "out vec3 v_normal, v_colour;\n"
    "out vec2 v_uv;\n"
    "void main() {\n"
    "    mat4 skin = mat4(1.0 - dot(weights, vec4(1)));\n"
    "    for (int i = 0; i < 4; i++)\n"
    "        for (int column = 0; column < 4; column++)\n"
    "            skin[column] += weights[i] * texelFetch(skinning, ivec2(column, joints[i]), 0);\n"
    "    gl_Position = view_projection * (world * (skin * vec4(position, 1)));\n"
    "    v_normal = mat3(world) * (mat3(skin) * normal);\n"
    "    v_colour = pow(srgb, vec3(2.2));\n"
    "    v_uv = uv;\n"
    "}\n";

/* The sky and a Lambert sun, in linear light: the images are uploaded as sRGB. */
static const char FRAGMENT_SHADER[] =
    "uniform sampler2D image, emission_image;\n"
    "uniform vec4 colour, silhouette;\n"
    "uniform vec3 emission, sun;\n"
    "uniform float cutoff;\n"
    "in vec3 v_normal, v_colour;\n"
    "in vec2 v_uv;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec4 base = vec4(v_colour, 1) * colour * texture(image, v_uv);\n"
    "    vec3 glow = emission * texture(emission_image, v_uv).rgb;\n"
    "    if (base.a < cutoff)\n"
    "        discard;\n"
    "    vec3 normal = v_normal / max(length(v_normal), 1e-9) * (gl_FrontFacing ? 1.0 : -1.0);\n"
    "    float light = 0.3 + 0.15 * normal.y + 0.7 * max(dot(normal, sun), 0.0);\n"
    "    pixel = vec4(pow(base.rgb * light + glow, vec3(1.0 / 2.2)), base.a);\n"
    "    pixel = silhouette.a > 0.0 ? silhouette : pixel;\n"
    "}\n";

enum { IMAGE_UNIT, EMISSION_UNIT, SKINNING_UNIT };

static GLint uniform(const Model *model, const char *name) {
    return gl.GetUniformLocation(model->program, name);
}

/* OpenGL takes an offset into a buffer as a pointer. */
static const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

static void add_attribute(GLuint location, int count, GLenum type, size_t offset) {
    gl.EnableVertexAttribArray(location);
    gl.VertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE, sizeof(lope_vertex),
                           buffer_offset(offset));
}

static void upload_buffers(Model *model, const lope_surface *surface) {
    GLuint buffers[2];
    gl.GenVertexArrays(1, &model->vertex_array);
    gl.BindVertexArray(model->vertex_array);
    gl.GenBuffers(2, buffers);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    gl.BufferData(GL_ARRAY_BUFFER, surface->vertex_count * (GLsizeiptr)sizeof(lope_vertex),
                  surface->vertices, GL_STATIC_DRAW);
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    gl.BufferData(GL_ELEMENT_ARRAY_BUFFER, surface->index_count * (GLsizeiptr)sizeof(uint32_t),
                  surface->indices, GL_STATIC_DRAW);
    add_attribute(0, 3, GL_FLOAT, offsetof(lope_vertex, position));
    add_attribute(1, 3, GL_FLOAT, offsetof(lope_vertex, normal));
    add_attribute(2, 2, GL_FLOAT, offsetof(lope_vertex, uv));
    add_attribute(3, 3, GL_UNSIGNED_BYTE, offsetof(lope_vertex, colour));
    add_attribute(4, 4, GL_UNSIGNED_SHORT, offsetof(lope_vertex, joints));
    add_attribute(5, 4, GL_FLOAT, offsetof(lope_vertex, weights));
}

static bool upload_surface(Model *model) {
    size_t size = lope_surface_size(model->character);
    void *memory = malloc(size);
    const lope_surface *surface = lope_surface_init(model->character, memory, size);
    model->batches = calloc(lope_material_count(model->character), sizeof *model->batches);
    bool ok = surface && model->batches;
    if (ok) {
        upload_buffers(model, surface);
        for (; model->batch_count < surface->batch_count; model->batch_count++)
            model->batches[model->batch_count] = surface->batches[model->batch_count];
    }
    free(memory);
    if (!ok)
        SDL_OutOfMemory();
    return ok;
}

static GLuint upload_texture(const unsigned char *rgba, int width, int height) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 rgba);
    gl.GenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

/* The runtime gives whole PNG and JPEG files. A UV of (0, 0) is their first pixel: flip nothing. */
static bool upload_images(Model *model) {
    int count = lope_image_count(model->character);
    model->textures = calloc(1 + count, sizeof *model->textures);
    if (!model->textures) {
        SDL_OutOfMemory();
        return false;
    }
    model->textures[0] = upload_texture((const unsigned char[]){255, 255, 255, 255}, 1, 1);
    for (int i = 0; i < count; i++) {
        lope_image image = lope_get_image(model->character, i);
        int width, height;
        unsigned char *rgba =
            stbi_load_from_memory(image.bytes, (int)image.size, &width, &height, NULL, 4);
        if (!rgba) {
            SDL_SetError("image %d: %s", i, stbi_failure_reason());
            return false;
        }
        model->textures[1 + i] = upload_texture(rgba, width, height);
        stbi_image_free(rgba);
    }
    return true;
}

bool model_upload(Model *model, const lope_character *character) {
    *model = (Model){.character = character, .program = gl_program(VERTEX_SHADER, FRAGMENT_SHADER)};
    if (!model->program)
        return false;
    gl.UseProgram(model->program);
    gl.Uniform1i(uniform(model, "image"), IMAGE_UNIT);
    gl.Uniform1i(uniform(model, "emission_image"), EMISSION_UNIT);
    gl.Uniform1i(uniform(model, "skinning"), SKINNING_UNIT);
    glGenTextures(1, &model->joints);
    return upload_surface(model) && upload_images(model);
}

void model_pose(const Model *model, const lope_mat4 *skinning) {
    gl.ActiveTexture(GL_TEXTURE0 + SKINNING_UNIT);
    glBindTexture(GL_TEXTURE_2D, model->joints);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 4, lope_joint_count(model->character), 0, GL_RGBA,
                 GL_FLOAT, skinning);
}

static void bind_image(const Model *model, GLenum unit, int image, const lope_material *material) {
    static const GLint WRAPS[] = {[LOPE_REPEAT] = GL_REPEAT,
                                  [LOPE_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [LOPE_MIRROR] = GL_MIRRORED_REPEAT};
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, model->textures[image == LOPE_NONE ? 0 : 1 + image]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, WRAPS[material->wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, WRAPS[material->wrap[1]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    material->nearest ? GL_NEAREST : GL_LINEAR);
}

/* Faces are not sorted, so a blended material's nearly clear texels are cut out, to hide nothing.
 */
static void use_material(const Model *model, const lope_material *material) {
    lope_vec3 colour = material->colour, emission = material->emission;
    bind_image(model, IMAGE_UNIT, material->image, material);
    bind_image(model, EMISSION_UNIT, material->emission_image, material);
    gl.Uniform4f(uniform(model, "colour"), colour.x, colour.y, colour.z, material->alpha);
    gl.Uniform3f(uniform(model, "emission"), emission.x, emission.y, emission.z);
    const float cutoffs[] = {[LOPE_MASK] = material->alpha_cutoff, [LOPE_BLEND] = 0.05f};
    gl.Uniform1f(uniform(model, "cutoff"), cutoffs[material->alpha_mode]);
    (material->alpha_mode == LOPE_BLEND ? glEnable : glDisable)(GL_BLEND);
    (material->double_sided ? glDisable : glEnable)(GL_CULL_FACE);
}

void model_draw(const Model *model, const Placement *placement) {
    lope_vec3 sun = placement->sun;
    gl.UseProgram(model->program);
    gl.BindVertexArray(model->vertex_array);
    gl.UniformMatrix4fv(uniform(model, "world"), 1, GL_FALSE, placement->world.m);
    gl.UniformMatrix4fv(uniform(model, "view_projection"), 1, GL_FALSE,
                        placement->view_projection.m);
    gl.Uniform3f(uniform(model, "sun"), sun.x, sun.y, sun.z);
    const float *flat = placement->silhouette ? placement->silhouette : (const float[4]){0};
    gl.Uniform4f(uniform(model, "silhouette"), flat[0], flat[1], flat[2], flat[3]);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    for (int i = 0; i < model->batch_count; i++) {
        lope_batch batch = model->batches[i];
        lope_material material = lope_get_material(model->character, batch.material);
        use_material(model, &material);
        glDrawElements(GL_TRIANGLES, (GLsizei)batch.index_count, GL_UNSIGNED_INT,
                       buffer_offset(batch.first_index * sizeof(uint32_t)));
    }
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
}

void model_free(Model *model) {
    free(model->textures);
    free(model->batches);
}
