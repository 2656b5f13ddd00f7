#include "loops.h"

#include <ATen/cpu/vec/functional.h>
#include <ATen/cpu/vec/vec.h>

#include <cmath>

namespace nltp {
namespace {

using Vector = at::vec::Vectorized<float>;
constexpr int64_t kLanes = Vector::size();
constexpr int64_t kTileRows = 8;

int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
int64_t whole_vectors(int64_t size) { return (size + kLanes - 1) / kLanes * kLanes; }

// Calls `work(start, count)` for each vector of a row. The count of a whole one is a constant, and costs no mask.
template <typename Work>
void each_vector(int64_t width, Work work) {
  int64_t at = 0;
  for (; at + kLanes <= width; at += kLanes) {
    work(at, kLanes);
  }
  if (at < width) {
    work(at, width - at);
  }
}

void store_coded(Vector x, Coding coding, int64_t at, int64_t count, uint8_t* row) {
  x = at::vec::fmadd(x, Vector::loadu(coding.scale + at, count), Vector::loadu(coding.offset + at, count));
  at::vec::convert_float_to_int8<uint8_t>(at::vec::clamp(x, Vector(0), Vector(255))).store(row + at, count);
}

[[gnu::flatten]] void encode(const float* x, int64_t rows, int64_t width, Coding coding, uint8_t* bytes) {
  for (int64_t row = 0; row < rows; ++row, x += width, bytes += width) {
    each_vector(width,
                [&](auto at, auto count) { store_coded(Vector::loadu(x + at, count), coding, at, count, bytes); });
  }
}

// With a least-squares polynomial for the normal distribution. The error, under 4e-4, is far below a byte's step.
Vector gelu(Vector x) {
  constexpr float coefficients[] = {-2.1431545e-6F, 5.7827024e-5F,  -9.011783e-4F,
                                    9.1565021e-3F,  -6.5337892e-2F, 0.39837784F};
  const Vector bounded = at::vec::clamp(x, Vector(-3.75F), Vector(3.75F)), square = bounded * bounded;
  Vector sum(3.4436697e-8F);
  for (const float coefficient : coefficients) {
    sum = at::vec::fmadd(sum, square, Vector(coefficient));
  }
  return x * at::vec::fmadd(sum, bounded, Vector(0.5F));
}

[[gnu::flatten]] void finish(const int32_t* sums, int64_t rows, int64_t width, const Finish& given) {
  const Finish how = given;  // a copy, which stores to bytes cannot alias
  for (int64_t start = 0; start < rows * width; start += width) {
    each_vector(width, [&](auto at, auto count) {
      const auto sum = at::vec::convert<float>(at::vec::Vectorized<int32_t>::loadu(sums + start + at, count));
      Vector y = at::vec::fmadd(sum, Vector::loadu(how.scale + at, count), Vector::loadu(how.bias + at, count));
      if (how.activation != Activation::none) {
        y = how.activation == Activation::relu ? at::vec::clamp_min(y, Vector(0)) : gelu(y);
      }
      if (how.residual != nullptr) {
        y += Vector::loadu(how.residual + start + at, count);
      }
      if (how.floats != nullptr) {
        y.store(how.floats + start + at, count);
      } else {
        store_coded(y, how.coding, at, count, how.bytes + start);
      }
    });
  }
}

void decode(const int8_t* codes, float scale, const float* residual, int64_t width, float* __restrict output) {
  for (int64_t at = 0; at < width; ++at) {
    output[at] = static_cast<float>(codes[at]) * scale + (residual != nullptr ? residual[at] : 0.0F);
  }
}

float total(Vector x) {
  return at::vec::vec_reduce_all<float>([](Vector a, Vector b) { return a + b; }, x);
}

[[gnu::flatten]] void normalize(const float* x, int64_t rows, int64_t width, float* output) {
  for (int64_t row = 0; row < rows; ++row, x += width, output += width) {
    Vector squares(0);
    each_vector(width, [&](auto at, auto count) {
      const Vector part = Vector::loadu(x + at, count);
      squares = at::vec::fmadd(part, part, squares);
    });
    const float sum = total(squares);
    const Vector scale(sqrtf(static_cast<float>(width) / (sum > 1e-6F ? sum : 1e-6F)));
    each_vector(width, [&](auto at, auto count) { (Vector::loadu(x + at, count) * scale).store(output + at, count); });
  }
}

[[gnu::flatten]] void add_weighted(float* x, const float* a, const float* a_weight, const float* b,
                                   const float* b_weight, int64_t width) {
  each_vector(width, [&](auto at, auto count) {
    const auto of = [&](const float* row) { return Vector::loadu(row + at, count); };
    at::vec::fmadd(of(b), of(b_weight), at::vec::fmadd(of(a), of(a_weight), of(x))).store(x + at, count);
  });
}

[[gnu::flatten]] void multiply_shifted(const float* a, const float* a_shift, const float* b, const float* b_shift,
                                       int64_t width, float* output) {
  each_vector(width, [&](auto at, auto count) {
    const auto of = [&](const float* row) { return Vector::loadu(row + at, count); };
    ((of(a) + of(a_shift)) * (of(b) + of(b_shift))).store(output + at, count);
  });
}

// output[kTileRows][columns] = left[kTileRows][depth] * right[depth][columns], with `columns` in whole vectors.
// These products are too small for a library call to pay.
[[gnu::noinline]] void multiply_tile(Rows left, Rows right, int64_t depth, int64_t columns, float* output,
                                     int64_t output_stride) {
  for (int64_t column = 0; column < columns; column += kLanes) {
    Vector sums[kTileRows];
#pragma GCC unroll 8
    for (auto& sum : sums) {
      sum = Vector(0);
    }
    for (int64_t k = 0; k < depth; ++k) {
      const Vector across = Vector::loadu(right.data + k * right.stride + column);
#pragma GCC unroll 8
      for (int64_t row = 0; row < kTileRows; ++row) {
        sums[row] = at::vec::fmadd(Vector(left.data[row * left.stride + k]), across, sums[row]);
      }
    }
#pragma GCC unroll 8
    for (int64_t row = 0; row < kTileRows; ++row) {
      sums[row].store(output + row * output_stride + column);
    }
  }
}

void copy(const float* from, int64_t width, float* to) {
  each_vector(width, [&](auto at, auto count) { Vector::loadu(from + at, count).store(to + at); });
}

void add(const float* from, int64_t width, float* to) {
  each_vector(width,
              [&](auto at, auto count) { (Vector::loadu(to + at) + Vector::loadu(from + at, count)).store(to + at); });
}

// Replaces scores with their exponentials, less the greatest, and returns the sum.
float exponentiate(float* scores, int64_t length) {
  Vector greatest(scores[0]), sum(0);
  each_vector(length, [&](auto at, auto count) {
    greatest = at::vec::clamp_min(Vector::set(greatest, Vector::loadu(scores + at), count), greatest);
  });
  greatest = at::vec::vec_reduce_all<float>([](Vector a, Vector b) { return at::vec::clamp_min(a, b); }, greatest);
  each_vector(length, [&](auto at, auto count) {
    // Bounded below, since products with subnormal numbers are very slow.
    const Vector exponent = at::vec::clamp_min(Vector::loadu(scores + at) - greatest, Vector(-50));
    const Vector weight = Vector::set(Vector(0), exponent.exp_u20(), count);
    weight.store(scores + at);
    sum += weight;
  });
  return total(sum);
}

[[gnu::flatten]] void attend(const Attention& head, float* scratch) {
  const int64_t length = head.length, width = head.width;
  const int64_t columns = whole_vectors(length), wide = whole_vectors(width);
  const int64_t reach = whole_vectors(length + kTileRows), span = reach + columns;
  const auto take = [&](int64_t size) { return (scratch += size) - size; };
  float *keys = take(width * columns), *values = take(length * wide), *queries = take(kTileRows * wide);
  float *scores = take(kTileRows * columns), *by_offset = take(kTileRows * reach), *offset_keys = scratch;

  at::vec::transpose_mxn<float>(head.keys.data, head.keys.stride, keys, columns, length, width);
  for (int64_t row = 0; row < length; ++row) {
    copy(head.values.data + row * head.values.stride, width, values + row * wide);
  }
  for (int64_t k = 0; head.offset_keys.data != nullptr && k < width; ++k) {
    copy(head.offset_keys.data + k * head.offset_keys.stride - length + 1, 2 * length - 1,
         offset_keys + k * span + kTileRows);
  }
  for (int64_t first = 0; first < length; first += kTileRows) {
    const int64_t rows = least(kTileRows, length - first);
    for (int64_t row = 0; row < kTileRows; ++row) {
      copy(head.queries.data + (first + least(row, rows - 1)) * head.queries.stride, width, queries + row * wide);
    }
    multiply_tile({queries, wide}, {keys, columns}, width, columns, scores, columns);
    if (head.offset_keys.data != nullptr) {
      for (int64_t row = 0; row < rows; ++row) {
        add(head.shift, width, queries + row * wide);
      }
      // From the offset of the tile's last query to the first key.
      multiply_tile({queries, wide}, {offset_keys + length - first, span}, width, reach, by_offset, reach);
    }
    float sums[kTileRows];
    for (int64_t row = 0; row < rows; ++row) {
      float* own = scores + row * columns;
      if (head.offset_keys.data != nullptr) {
        add(by_offset + row * reach + kTileRows - 1 - row, length, own);
      }
      if (head.bias.data != nullptr) {
        add(head.bias.data + (first + row) * head.bias.stride, length, own);
      }
      sums[row] = exponentiate(own, length);
    }
    multiply_tile({scores, columns}, {values, wide}, length, wide, queries, wide);
    for (int64_t row = 0; row < rows; ++row) {
      const Vector scale(1 / sums[row]);
      float* output = head.output + (first + row) * head.output_stride;
      each_vector(width, [&](auto at, auto count) {
        (Vector::loadu(queries + row * wide + at) * scale).store(output + at, count);
      });
    }
  }
}

}  // namespace

const Loops C10_CONCATENATE(loops_, CPU_CAPABILITY) = {encode,       finish,           decode, normalize,
                                                       add_weighted, multiply_shifted, attend};

}  // namespace nltp
