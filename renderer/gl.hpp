#pragma once
// Owners of GL objects. Make, use and destroy them on the thread whose context is current.

#include "meshproc/image.hpp"

#include <glad/gl.h>

#include <functional>
#include <string>
#include <utility>

namespace tbn::gl {

enum class Kind : std::uint8_t { buffer, texture, vertex_array, framebuffer, renderbuffer, program };
GLuint create(Kind kind);
void destroy(Kind kind, GLuint name);

template <Kind kind>
class Handle {
public:
    Handle() : name_(create(kind)) {}
    ~Handle() { destroy(kind, name_); }
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    operator GLuint() const { return name_; }

private:
    GLuint name_;
};

using Buffer = Handle<Kind::buffer>;
using Texture = Handle<Kind::texture>;
using VertexArray = Handle<Kind::vertex_array>;
using Program = Handle<Kind::program>;

/// Throws `Error` if any call since the last check failed.
void check_errors();

/// Links two files from shaders/. `prelude` goes after the version line of both.
Program make_program(std::string_view vertex_file, std::string_view fragment_file, const std::string& prelude);

// These set a uniform of the program in use.
void set(const Program& program, const char* name, int value);
void set(const Program& program, const char* name, float value);
void set(const Program& program, const char* name, vec2 value);
void set(const Program& program, const char* name, vec3 value);
void set(const Program& program, const char* name, vec4 value);
void set(const Program& program, const char* name, const mat4& value);
void set(const Program& program, const char* name, std::span<const vec3> values);

/// A buffer of `bytes` bytes, which `fill` writes in place, so that no second copy is ever held.
Buffer make_buffer(std::size_t bytes, const std::function<void(void* memory)>& fill);

template <class T, class Fill>
Buffer make_buffer_of(std::size_t count, Fill&& fill) {
    return make_buffer(count * sizeof(T), [&](void* memory) { fill(std::span(static_cast<T*>(memory), count)); });
}

/// An array that shaders read with `texelFetch`.
struct Table {
    Buffer buffer;
    Texture texture;
};
Table make_table(Buffer buffer, GLenum format);

/// With mipmaps. Its first row is the image's top, so shaders turn V over.
Texture make_texture(const Image& image, bool is_srgb);

/// From levels of detail that are made already. It repeats along U.
Texture make_texture(std::span<const FloatImage> levels);

/// Something to draw into.
struct Target {
    ivec2 size{};
    Handle<Kind::framebuffer> framebuffer;
    Texture color;
    Handle<Kind::renderbuffer> depth;
};
Target make_target(ivec2 size, GLenum format, bool has_depth);

} // namespace tbn::gl
