#include "meshproc/diagnose/evidence/outlines.hpp"

#include "meshproc/parallel.hpp"

namespace tbn {
namespace {

using Complex = std::complex<float>;
using Field = Grid<Complex>;

constexpr int side = 256; // Cells. Finer ones would miss a border that padding has moved.

/// The discrete Fourier transform of every column, by Cooley and Tukey's method.
void transform_columns(Field& field) {
    for (int row = 1, reversed = 0; row < side; ++row) {
        for (int bit = side / 2; ((reversed ^= bit) & bit) == 0;)
            bit /= 2;
        if (row < reversed)
            std::swap_ranges(&field.at(0, row), &field.at(0, row) + side, &field.at(0, reversed));
    }
    for (int half = 1; half < side; half *= 2)
        for (int k = 0; k < half; ++k) {
            const Complex turn = std::polar(1.0F, -pi * float(k) / float(half));
            for (int row = k; row < side; row += 2 * half)
                for (Complex *a = &field.at(0, row), *b = &field.at(0, row + half), *end = a + side; a < end;
                     ++a, ++b) {
                    // Written out, since the operator checks for NaN and so cannot be vectorised.
                    const Complex turned(turn.real() * b->real() - turn.imag() * b->imag(),
                                         turn.real() * b->imag() + turn.imag() * b->real());
                    *b = *a - turned;
                    *a += turned;
                }
        }
}

/// Replaces a field by its spectrum, with every frequency given nearly the same weight. The result is transposed.
void whiten(Field& field) {
    constexpr float floor_share = 0.1F; // Of the median. It keeps frequencies that hold nothing from becoming noise.
    transform_columns(field);
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < y; ++x)
            std::swap(field.at(x, y), field.at(y, x));
    transform_columns(field);
    field.at(0, 0) = 0;
    const auto size_of = [](Complex value) {
        return std::sqrt(value.real() * value.real() + value.imag() * value.imag());
    };
    std::vector<float> sizes;
    for (std::size_t i = 0; i < field.values.size(); i += 61)
        sizes.push_back(size_of(field.values[i]));
    std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
    const float floor = std::max(floor_share * sizes[sizes.size() / 2], 1e-3F);
    for (Complex& value : field.values)
        value *= 1 / (size_of(value) + floor);
}

Outlines whitened(Outlines fields, const Task& task) {
    for_each_index(
        count_of(fields), task, [&](Index i) { whiten(fields[i]); }, 1);
    return fields;
}

} // namespace

Outlines outlines_of(const Image& image, const Task& task) {
    constexpr float faint = 1e-5F;  // The squared step of a slope that rounding to 8 bits leaves.
    constexpr int most_samples = 4; // Along each side of a cell.
    Outlines fields{Field(ivec2(side)), Field(ivec2(side)), Field(ivec2(side))};
    const ivec2 size(image.width, image.height);
    const ivec2 samples = glm::clamp(size / side, 1, most_samples), step = glm::max(size / (side * samples), 1);
    const std::size_t channel = std::size_t(image.bits) / 8;
    const auto slope_at = [&](int x, int y) {
        const std::uint8_t* bytes = &image.bytes[4 * channel *
                                                     (std::size_t(std::min(y, size.y - 1)) * std::size_t(size.x) +
                                                      std::size_t(std::min(x, size.x - 1))) +
                                                 channel - 1];
        return vec2(bytes[0], bytes[channel]) * (1 / 127.5F);
    };
    const auto measure_row = [&](Index row) {
        for (int column = 0; column < side; ++column) {
            vec3 tensor(0); // xx, yy and xy.
            for (int j = 0; j < samples.y; ++j)
                for (int i = 0; i < samples.x; ++i) {
                    const int x = column * size.x / side + i * step.x, y = int(row) * size.y / side + j * step.y;
                    const vec2 here = slope_at(x, y), by_x = slope_at(x + step.x, y) - here,
                               by_y = here - slope_at(x, y + step.y);
                    tensor += vec3(dot(by_x, by_x), dot(by_y, by_y), dot(by_x, by_y));
                }
            tensor /= float(samples.x * samples.y);
            const float strength = tensor.x + tensor.y;
            const vec2 direction(tensor.x - tensor.y, 2 * tensor.z);
            fields[0].at(column, int(row)) = std::log(strength + faint);
            fields[1].at(column, int(row)) = std::log(std::max(strength - length(direction), 0.0F) / 2 + faint);
            fields[2].at(column, int(row)) = Complex(direction.x, direction.y) / (strength + 10 * faint);
        }
    };
    for_each_index(side, task, measure_row, 16);
    return whitened(std::move(fields), task);
}

std::optional<Outlines> outlines_of(const Attribute<vec2>& uvs, std::span<const Index> faces,
                                    std::span<const Index> border_edges, const Task& task) {
    constexpr float steps_per_cell = 2, longest = 2 * side; // In cells. A longer edge belongs to a tiling map.
    constexpr double most_covered = 0.9;                    // Of the image.
    const Grid<std::uint8_t> covered = coverage_of(uvs, faces, ivec2(2 * side));
    if (double(std::ranges::count(covered.values, 1)) > most_covered * double(covered.values.size()))
        return {};
    Outlines fields{Field(ivec2(side)), Field(ivec2(side)), Field(ivec2(side))};
    for (const Index corner : border_edges) {
        const vec2 from = uvs[corner], along = uvs[next_corner(corner)] - from;
        const float cells = length(along) * side;
        if (!(cells > 0 && cells < longest))
            continue;
        const Complex direction = Complex(along.x, along.y) / length(along);
        const int steps = int(std::ceil(cells * steps_per_cell));
        for (int i = 0; i < steps; ++i) {
            const ivec2 cell =
                texel_at(from + along * ((float(i) + 0.5F) / float(steps)), ivec2(side), Wrap::repeat, Wrap::repeat);
            fields[0].at(cell.x, cell.y) += cells / float(steps);
            fields[2].at(cell.x, cell.y) -= direction * direction * (cells / float(steps));
        }
    }

    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) {
            const float border = fields[0].at(x, y).real();
            fields[0].at(x, y) = std::min(border, 1.0F);
            fields[2].at(x, y) /= std::max(border, 1.0F);
            fields[1].at(x, y) = float(covered.at(2 * x, 2 * y) + covered.at(2 * x + 1, 2 * y) +
                                       covered.at(2 * x, 2 * y + 1) + covered.at(2 * x + 1, 2 * y + 1)) /
                                 4;
        }
    return whitened(std::move(fields), task);
}

// By Parseval's theorem, the spectrum of the correlation gives its value at no shift and its spread over all shifts.
float outline_match(const Outlines& image, const Outlines& layout, bool upside_down) {
    float best = 0;
    for (std::size_t field = 0; field < image.size(); ++field) {
        double at_rest = 0, power = 0;
        for (int down = 0; down < side; ++down) {
            // Turning a picture over reverses its vertical frequencies and mirrors its directions. That is the
            // conjugate of its spectrum with the horizontal frequencies reversed, and a shift by one cell.
            const Complex shift = upside_down ? std::polar(1.0F, 2 * pi * float(down) / side) : 1;
            Complex sum = 0;
            for (int across = 0; across < side; ++across) {
                const Complex a = upside_down ? std::conj(image[field].at(down, (side - across) % side))
                                              : image[field].at(down, across);
                const Complex b = layout[field].at(down, across);
                const Complex product(a.real() * b.real() + a.imag() * b.imag(),
                                      a.imag() * b.real() - a.real() * b.imag());
                sum += product;
                power += product.real() * product.real() + product.imag() * product.imag();
            }
            at_rest += (sum * shift).real();
        }
        if (power > 0)
            best = std::max(best, float(std::abs(at_rest) / std::sqrt(power)));
    }
    return best;
}

} // namespace tbn
