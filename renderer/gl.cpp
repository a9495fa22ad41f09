#include "renderer/gl.hpp"

#include "meshproc/error.hpp"

#include <fmt/format.h>

namespace tbn {
std::string_view shader_source(std::string_view file_name); // Made by the build.
}

namespace tbn::gl {
namespace {

void attach_shader(const Program& program, GLenum to_gpu, const std::string& source) {
    const GLuint shader = glCreateShader(to_gpu);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, 4096> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (compiled == 0)
        throw Error("", fmt::format("The graphics driver refused a shader: {}", log.data()));
}

/// GLSL has no #include of its own.
std::string with_includes(std::string_view file) {
    std::string text(shader_source(file));
    const std::string_view directive = "#include \"";
    for (std::size_t at = text.find(directive); at != std::string::npos; at = text.find(directive)) {
        const std::size_t name = at + directive.size();
        const std::size_t end = text.find('"', name);
        text.replace(at, end + 1 - at, shader_source(text.substr(name, end - name)));
    }
    return text;
}

int limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

void check_fits(ivec2 size) {
    if (const int most = limit(GL_MAX_TEXTURE_SIZE); std::max(size.x, size.y) > most)
        throw Error(
            "", fmt::format("{}x{} pixels is past this graphics driver's limit of {} a side", size.x, size.y, most));
}

} // namespace

GLuint create(Kind kind) {
    if (kind == Kind::program)
        return glCreateProgram();
    const std::array generate{glGenBuffers, glGenTextures, glGenVertexArrays, glGenFramebuffers, glGenRenderbuffers};
    GLuint name = 0;
    generate[static_cast<std::size_t>(kind)](1, &name);
    return name;
}

void destroy(Kind kind, GLuint name) {
    if (kind == Kind::program)
        return glDeleteProgram(name);
    const std::array release{glDeleteBuffers, glDeleteTextures, glDeleteVertexArrays, glDeleteFramebuffers,
                             glDeleteRenderbuffers};
    release[static_cast<std::size_t>(kind)](1, &name);
}

void check_errors() {
    const GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        throw Error("", "The graphics driver ran out of memory", "Hide some objects or choose a smaller size");
    if (code != GL_NO_ERROR)
        throw Error("", fmt::format("The graphics driver reported error {:#x}", code));
}

Program make_program(std::string_view vertex_file, std::string_view fragment_file, const std::string& prelude) {
    Program program;
    const std::string head = "#version 330 core\n" + prelude;
    attach_shader(program, GL_VERTEX_SHADER, head + with_includes(vertex_file));
    attach_shader(program, GL_FRAGMENT_SHADER, head + with_includes(fragment_file));
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, 4096> log{};
        glGetProgramInfoLog(program, log.size(), nullptr, log.data());
        throw Error("", fmt::format("The graphics driver refused a shader: {}", log.data()));
    }
    return program;
}

void set(const Program& program, const char* name, int value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}
void set(const Program& program, const char* name, float value) {
    glUniform1f(glGetUniformLocation(program, name), value);
}
void set(const Program& program, const char* name, vec2 value) {
    glUniform2fv(glGetUniformLocation(program, name), 1, &value.x);
}
void set(const Program& program, const char* name, vec3 value) {
    set(program, name, std::span<const vec3>(&value, 1));
}
void set(const Program& program, const char* name, vec4 value) {
    glUniform4fv(glGetUniformLocation(program, name), 1, &value.x);
}
void set(const Program& program, const char* name, const mat4& value) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, &value[0].x);
}
void set(const Program& program, const char* name, std::span<const vec3> values) {
    glUniform3fv(glGetUniformLocation(program, name), static_cast<GLsizei>(values.size()), &values[0].x);
}

Buffer make_buffer(std::size_t bytes, const std::function<void(void* memory)>& fill) {
    Buffer buffer;
    const auto size = static_cast<GLsizeiptr>(std::max<std::size_t>(bytes, 16)); // An empty buffer cannot be mapped.
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, size, nullptr, GL_STATIC_DRAW);
    void* memory = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    check_errors();
    fill(memory);
    glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    return buffer;
}

Table make_table(Buffer buffer, GLenum format) {
    Table table{std::move(buffer), {}};
    glBindTexture(GL_TEXTURE_BUFFER, table.texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, table.buffer);
    return table;
}

Texture make_texture(const Image& image, bool is_srgb) {
    check_fits({image.width, image.height});
    Texture texture;
    glBindTexture(GL_TEXTURE_2D, texture);
    const bool deep = image.bits == 16;
    const GLint format = is_srgb ? GL_SRGB8_ALPHA8 : deep ? GL_RGBA16 : GL_RGBA8;
    const auto upload = [&](GLint level, ivec2 size, const void* texels) {
        glTexImage2D(GL_TEXTURE_2D, level, format, size.x, size.y, 0, GL_RGBA,
                     deep ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, texels);
    };
    // Mesa makes room for all levels only if it knows beforehand that they will come.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    upload(0, {image.width, image.height}, image.bytes.data());
    // Software GL would compile shaders for glGenerateMipmap in every run, which takes a fifth of a second.
    Image smaller = halved(image, is_srgb);
    for (GLint level = 1; std::max(image.width, image.height) >> level > 0; smaller = halved(smaller, is_srgb))
        upload(level++, {smaller.width, smaller.height}, smaller.bytes.data());
    return texture;
}

Texture make_texture(std::span<const FloatImage> levels) {
    Texture texture;
    glBindTexture(GL_TEXTURE_2D, texture);
    for (GLint number = 0; const FloatImage& level : levels)
        glTexImage2D(GL_TEXTURE_2D, number++, GL_RGBA16F, level.size.x, level.size.y, 0, GL_RGBA, GL_FLOAT,
                     level.texels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(levels.size()) - 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

Target make_target(ivec2 size, GLenum format, bool has_depth) {
    check_fits(size);
    Target target{size, {}, {}, {}};
    glBindTexture(GL_TEXTURE_2D, target.color);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindFramebuffer(GL_FRAMEBUFFER, target.framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target.color, 0);
    if (has_depth) {
        glBindRenderbuffer(GL_RENDERBUFFER, target.depth);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, target.depth);
    }
    check_errors();
    return target;
}

} // namespace tbn::gl
