/* Looks up OpenGL's functions, and builds shaders. Nothing here is about lope. */
#include "gl.h"

GlFunctions gl;

/* ISO C has no cast from a pointer to data to a pointer to a function. */
static bool look_up(void *function, const char *name) {
    void *address = SDL_GL_GetProcAddress(name);
    SDL_memcpy(function, &address, sizeof address);
    if (!address)
        SDL_SetError("OpenGL has no %s", name);
    return address;
}

bool gl_load(void) {
    bool found = true;
#define GL_LOOK_UP(UPPER, Name) found &= look_up(&gl.Name, "gl" #Name);
    GL_FUNCTIONS(GL_LOOK_UP)
    return found;
}

GLuint gl_program(const char *vertex_shader, const char *fragment_shader) {
    GLuint program = gl.CreateProgram();
    char logs[3][300] = {""};
    for (int i = 0; i < 2; i++) {
        const char *source[] = {"#version 330 core\n", i ? fragment_shader : vertex_shader};
        GLuint shader = gl.CreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl.ShaderSource(shader, 2, source, NULL);
        gl.CompileShader(shader);
        gl.GetShaderInfoLog(shader, sizeof logs[i], NULL, logs[i]);
        gl.AttachShader(program, shader);
        gl.DeleteShader(shader);
    }
    GLint linked;
    gl.LinkProgram(program);
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl.GetProgramInfoLog(program, sizeof logs[2], NULL, logs[2]);
    if (!linked)
        SDL_SetError("%s%s%s", logs[0], logs[1], logs[2]);
    return linked ? program : 0;
}
