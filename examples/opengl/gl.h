/* OpenGL 3.3, through SDL. Windows' library stops at 1.1, so later functions are looked up. A game
 * that already has a loader, such as glad, includes that instead. */
#ifndef EXAMPLE_GL_H
#define EXAMPLE_GL_H

#include <SDL.h>
#include <SDL_opengl.h>
#include <stdbool.h>

#define GL_FUNCTIONS(F)                                                                            \
    F(ACTIVETEXTURE, ActiveTexture)                                                                \
    F(ATTACHSHADER, AttachShader)                                                                  \
    F(BINDBUFFER, BindBuffer)                                                                      \
    F(BINDVERTEXARRAY, BindVertexArray)                                                            \
    F(BUFFERDATA, BufferData)                                                                      \
    F(COMPILESHADER, CompileShader)                                                                \
    F(CREATEPROGRAM, CreateProgram)                                                                \
    F(CREATESHADER, CreateShader)                                                                  \
    F(DELETESHADER, DeleteShader)                                                                  \
    F(ENABLEVERTEXATTRIBARRAY, EnableVertexAttribArray)                                            \
    F(GENBUFFERS, GenBuffers)                                                                      \
    F(GENERATEMIPMAP, GenerateMipmap)                                                              \
    F(GENVERTEXARRAYS, GenVertexArrays)                                                            \
    F(GETPROGRAMINFOLOG, GetProgramInfoLog)                                                        \
    F(GETPROGRAMIV, GetProgramiv)                                                                  \
    F(GETSHADERINFOLOG, GetShaderInfoLog)                                                          \
    F(GETUNIFORMLOCATION, GetUniformLocation)                                                      \
    F(LINKPROGRAM, LinkProgram)                                                                    \
    F(SHADERSOURCE, ShaderSource)                                                                  \
    F(UNIFORM1F, Uniform1f)                                                                        \
    F(UNIFORM1I, Uniform1i)                                                                        \
    F(UNIFORM3F, Uniform3f)                                                                        \
    F(UNIFORM4F, Uniform4f)                                                                        \
    F(UNIFORMMATRIX4FV, UniformMatrix4fv)                                                          \
    F(USEPROGRAM, UseProgram)                                                                      \
    F(VERTEXATTRIBPOINTER, VertexAttribPointer)

typedef struct GlFunctions {
#define GL_MEMBER(UPPER, Name) PFNGL##UPPER##PROC Name;
    GL_FUNCTIONS(GL_MEMBER)
} GlFunctions;

extern GlFunctions gl;

/* These need a current context. On failure, SDL_GetError says why. */
bool gl_load(void);
/* A linked program, or 0. */
GLuint gl_program(const char *vertex_shader, const char *fragment_shader);

#endif
