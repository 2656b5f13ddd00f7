// The vectorised loops of the CPU kernels, on plain row-major arrays. `loops.cpp` is compiled once for each
// instruction set, so nothing here may be an inline function that other code could share.
#pragma once

#include <cstdint>

namespace nltp {

enum class Activation { none, relu, gelu };

// Column i becomes the byte `x * scale[i] + offset[i]`, rounded down.
struct Coding {
  const float* scale;
  const float* offset;
};

// What turns a product's integer sums into a layer's output: `floats`, or if that is null, `bytes`.
struct Finish {
  const float* scale;
  const float* bias;
  Activation activation;
  const float* residual;  // added last, unless it is null
  float* floats;
  uint8_t* bytes;
  Coding coding;
};

struct Rows {
  const float* data;
  int64_t stride;
};

// One head of one sentence.
struct Attention {
  Rows queries, keys, values;
  Rows bias;           // [query][key], or null
  Rows offset_keys;    // [head width][key - query], with offset 0 at `data`; or null
  const float* shift;  // added to the queries that meet `offset_keys`
  int64_t length, width;
  float* output;
  int64_t output_stride;
};

// Spare floats that a row of scratch may need, for whole vectors and tiles.
constexpr int64_t kSlack = 32;

struct Loops {
  void (*encode)(const float* x, int64_t rows, int64_t width, Coding coding, uint8_t* bytes);
  void (*finish)(const int32_t* sums, int64_t rows, int64_t width, const Finish& finish);
  // output = codes * scale + residual, unless that is null
  void (*decode)(const int8_t* codes, float scale, const float* residual, int64_t width, float* output);
  void (*normalize)(const float* x, int64_t rows, int64_t width, float* output);
  // x += a * a_weight + b * b_weight
  void (*add_weighted)(float* x, const float* a, const float* a_weight, const float* b, const float* b_weight,
                       int64_t width);
  // output = (a + a_shift) * (b + b_shift)
  void (*multiply_shifted)(const float* a, const float* a_shift, const float* b, const float* b_shift, int64_t width,
                           float* output);
  // `scratch` holds 4 * (length + kSlack) * (width + kSlack) finite floats.
  void (*attend)(const Attention& attention, float* scratch);
};

extern const Loops loops_AVX2;
extern const Loops loops_AVX512;

}  // namespace nltp
