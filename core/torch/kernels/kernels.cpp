// Checks the tensors that a script passes, and hands their rows to FBGEMM and to the loops.

#include "kernels.h"

#include <ATen/EmptyTensor.h>
#include <ATen/Version.h>
#include <ATen/core/builtin_function.h>
#include <ATen/core/op_registration/infer_schema.h>
#include <ATen/ops/from_blob.h>
#include <fbgemm/Fbgemm.h>
#include <torch/csrc/jit/api/function_impl.h>
#include <torch/csrc/jit/runtime/graph_iterator.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "loops.h"

namespace nltp {
namespace {

using at::Tensor;
using Weights = fbgemm::PackBMatrix<int8_t>;

// `$ATEN_CPU_CAPABILITY` lowers this, as it does for libtorch's own operators.
const Loops* find_loops() {
  const std::string capability = at::get_cpu_capability();
  return capability == "AVX512" ? &loops_AVX512 : capability == "AVX2" ? &loops_AVX2 : nullptr;
}

const Loops& loops() {
  static const Loops* const found = find_loops();
  return *found;
}

Tensor empty(int64_t rows, int64_t width, at::ScalarType type = at::kFloat) {
  return at::detail::empty_cpu({rows, width}, type);
}

// A dense tensor's values, of which there must be `size`.
template <typename Value = float>
const Value* values(const Tensor& tensor, int64_t size) {
  TORCH_CHECK(tensor.is_contiguous() && tensor.numel() == size, "a kernel was given a tensor of the wrong shape");
  return tensor.const_data_ptr<Value>();
}

// The last two dimensions, which must be at least as large as given.
Rows rows_of(const Tensor& tensor, int64_t rows, int64_t width) {
  TORCH_CHECK(tensor.size(-2) >= rows && tensor.size(-1) >= width && tensor.stride(-1) == 1,
              "a kernel was given a matrix of the wrong shape");
  return {tensor.const_data_ptr<float>(), tensor.stride(-2)};
}

const float* row_at(Rows rows, int64_t index, int64_t count) {
  TORCH_CHECK(0 <= index && index < count, "a kernel was given an index out of range");
  return rows.data + index * rows.stride;
}

// Memory that a thread reuses from call to call, so that it stays in the cache.
template <typename Value>
Value* scratch(int64_t size) {
  constexpr size_t line = 64;
  thread_local std::vector<Value> kept;
  kept.resize(std::max(kept.size(), static_cast<size_t>(size) + line));
  return kept.data() + -reinterpret_cast<uintptr_t>(kept.data()) % line / sizeof(Value);
}

void free_weights(void* weights) { delete static_cast<Weights*>(weights); }

Tensor pack_codes(const Tensor& codes) {
  const auto outputs = static_cast<int32_t>(codes.size(0)), inputs = static_cast<int32_t>(codes.size(1));
  auto* weights = new Weights(fbgemm::matrix_op_t::Transpose, inputs, outputs,
                              values<int8_t>(codes, int64_t{outputs} * inputs), inputs);
  return at::for_blob(weights, {1}).context(weights, free_weights).options(at::kByte).make_tensor();
}

Tensor int8_product(const Tensor& x, const Tensor& coding, const Tensor& packed, const Tensor& scale,
                    const Tensor& bias, const std::string& activation, const Tensor& output_coding,
                    const std::optional<Tensor>& residual) {
  auto* weights = packed.storage().data_ptr().cast_context<Weights>(free_weights);
  TORCH_CHECK(weights != nullptr, "a product was given weights that are not packed");
  const int64_t rows = x.size(0);
  const int32_t inputs = weights->numRows(), outputs = weights->numCols();
  const auto coding_of = [](const Tensor& both, int64_t width) {
    const float* first = values(both, 2 * width);
    return Coding{first, first + width};
  };
  const bool emits_bytes = output_coding.numel() > 0;
  Tensor y = empty(rows, outputs, emits_bytes ? at::kByte : at::kFloat);
  Finish finish{values(scale, outputs), values(bias, outputs), Activation::none, nullptr, nullptr, nullptr, {}};
  finish.activation = activation == "relu"   ? Activation::relu
                      : activation == "gelu" ? Activation::gelu
                                             : Activation::none;

  constexpr int64_t most_rows = 384;  // so that the sums stay in the cache
  for (int64_t first = 0; first < rows; first += most_rows) {
    const int64_t count = std::min(most_rows, rows - first);
    const uint8_t* bytes = nullptr;
    if (x.scalar_type() == at::kByte) {
      bytes = values<uint8_t>(x, rows * inputs) + first * inputs;
    } else {
      auto* coded = scratch<uint8_t>(count * inputs);
      loops().encode(values(x, rows * inputs) + first * inputs, count, inputs, coding_of(coding, inputs), coded);
      bytes = coded;
    }
    auto* sums = scratch<int32_t>(count * outputs);
    using Input = fbgemm::PackAMatrix<uint8_t>;
    Input input(fbgemm::matrix_op_t::NoTranspose, static_cast<int32_t>(count), inputs, bytes, inputs,
                reinterpret_cast<uint8_t*>(scratch<char>(Input::packedBufferSize())));
    fbgemm::DoNothing<int32_t, int32_t> nothing;
    fbgemm::fbgemmPacked(input, *weights, sums, sums, outputs, fbgemm::memCopy<>(nothing), 0, 1);
    finish.residual = residual ? values(*residual, rows * outputs) + first * outputs : nullptr;
    if (emits_bytes) {
      finish.bytes = y.mutable_data_ptr<uint8_t>() + first * outputs;
      finish.coding = coding_of(output_coding, outputs);
    } else {
      finish.floats = y.mutable_data_ptr<float>() + first * outputs;
    }
    loops().finish(sums, count, outputs, finish);
  }
  return y;
}

Tensor pick(const Tensor& hidden, const Tensor& rows) {
  const int64_t count = rows.numel(), size = hidden.size(0), width = hidden.size(1);
  const auto* indices = values<int64_t>(rows, count);
  if (std::ranges::equal(std::span(indices, count), std::views::iota(int64_t{0}, size))) {
    return hidden;
  }
  Tensor y = empty(count, width);
  const Rows all = rows_of(hidden, size, width);
  float* output = y.mutable_data_ptr<float>();
  for (int64_t row = 0; row < count; ++row) {
    std::copy_n(row_at(all, indices[row], size), width, output + row * width);
  }
  return y;
}

Tensor look_up(const Tensor& codes, const Tensor& scale, const Tensor& ids, const std::optional<Tensor>& residual) {
  const int64_t count = ids.numel(), size = codes.size(0), width = codes.size(1);
  const auto* table = values<int8_t>(codes, size * width);
  const auto* scales = values<at::Half>(scale, size);
  const auto* indices = values<int64_t>(ids, count);
  const float* added = residual ? values(*residual, count * width) : nullptr;
  // A large table is not in the cache, so every row is asked for before any is read.
  for (const int64_t id : std::span(indices, count)) {
    TORCH_CHECK(0 <= id && id < size, "a kernel was given an index out of range");
    __builtin_prefetch(table + id * width);
    __builtin_prefetch(scales + id);
  }
  Tensor y = empty(count, width);
  float* output = y.mutable_data_ptr<float>();
  for (int64_t row = 0; row < count; ++row) {
    const int64_t id = indices[row];
    loops().decode(table + id * width, scales[id], added ? added + row * width : nullptr, width, output + row * width);
  }
  return y;
}

Tensor normalize(const Tensor& x) {
  Tensor y = empty(x.size(0), x.size(1));
  loops().normalize(values(x, y.numel()), y.size(0), y.size(1), y.mutable_data_ptr<float>());
  return y;
}

Tensor add_neighbours(const Tensor& x, const Tensor& source, const Tensor& previous, const Tensor& following,
                      const Tensor& from_previous, const Tensor& from_next) {
  const int64_t rows = x.size(0), width = x.size(1);
  auto* output = const_cast<float*>(values(x, rows * width));
  const Rows sources = rows_of(source, rows, width);
  const auto *before = values<int64_t>(previous, rows), *after = values<int64_t>(following, rows);
  const float *before_weight = values(from_previous, width), *after_weight = values(from_next, width);
  for (int64_t row = 0; row < rows; ++row) {
    loops().add_weighted(output + row * width, row_at(sources, before[row], rows), before_weight,
                         row_at(sources, after[row], rows), after_weight, width);
  }
  return x;
}

Tensor multiply_pairs(const Tensor& sides, const Tensor& first, const Tensor& second, const Tensor& band_of_offset,
                      const Tensor& first_shift, const Tensor& second_shift) {
  const int64_t pairs = first.numel(), bands = first_shift.size(0), width = first_shift.size(1);
  const int64_t words = sides.size(0), offsets = band_of_offset.numel();
  const Rows both = rows_of(sides, words, 2 * width);
  const Rows left_shifts = rows_of(first_shift, bands, width), right_shifts = rows_of(second_shift, bands, width);
  const auto *left = values<int64_t>(first, pairs), *right = values<int64_t>(second, pairs);
  const auto* band_of = values<int64_t>(band_of_offset, offsets);
  Tensor y = empty(pairs, width);
  float* output = y.mutable_data_ptr<float>();
  for (int64_t pair = 0; pair < pairs; ++pair) {
    const float *a = row_at(both, left[pair], words), *b = row_at(both, right[pair], words) + width;
    const int64_t band = band_of[std::clamp<int64_t>(right[pair] - left[pair] + offsets / 2, 0, offsets - 1)];
    loops().multiply_shifted(a, row_at(left_shifts, band, bands), b, row_at(right_shifts, band, bands), width,
                             output + pair * width);
  }
  return y;
}

Tensor attend_within(const Tensor& queries, const Tensor& keys, const Tensor& mixed,
                     const c10::List<c10::List<int64_t>>& groups, int64_t heads, const std::optional<Tensor>& bias,
                     const std::optional<Tensor>& offset_keys, const std::optional<Tensor>& shift,
                     const std::optional<Tensor>& mask) {
  TORCH_CHECK(heads > 0 && !mask && offset_keys.has_value() == shift.has_value(),
              "attention was given the wrong parts");
  TORCH_CHECK(!bias || (bias->dim() == 3 && bias->size(0) == heads), "attention needs a bias for each head");
  const int64_t rows = queries.size(0), all_heads = queries.size(1), width = all_heads / heads;
  Tensor y = empty(rows, all_heads);
  float* output = y.mutable_data_ptr<float>();
  int64_t first = 0;
  for (const c10::List<int64_t> group : groups) {
    const int64_t count = group.get(0), length = group.get(1), end = first + count * length;
    TORCH_CHECK(count >= 0 && length > 0, "attention was given an empty sentence");
    const Rows all[] = {rows_of(queries, end, all_heads), rows_of(keys, end, all_heads),
                        rows_of(mixed, end, all_heads)};
    const Rows biases = bias ? rows_of(*bias, length, length) : Rows{};
    Rows offsets = offset_keys ? rows_of(*offset_keys, width, 2 * length + 1) : Rows{};
    const float* shifts = shift ? values(*shift, all_heads) : nullptr;
    offsets.data += offset_keys ? offset_keys->size(-1) / 2 : 0;
    float* spare = scratch<float>(4 * (length + kSlack) * (width + kSlack));
    for (; first < end; first += length) {
      for (int64_t head = 0; head < heads; ++head) {
        const auto own = [&](Rows part) { return Rows{part.data + first * part.stride + head * width, part.stride}; };
        const Rows own_bias{bias ? biases.data + head * bias->stride(0) : nullptr, biases.stride};
        loops().attend(
            {own(all[0]), own(all[1]), own(all[2]), own_bias, offsets, shift ? shifts + head * width : nullptr, length,
             width, output + first * all_heads + head * width, all_heads},
            spare);
      }
    }
  }
  std::fill(output + first * all_heads, output + rows * all_heads, 0.0F);
  return y;
}

// A kernel as something that a script can call. No operator is registered, so two copies of nltp can share a process.
template <typename... Arguments>
std::unique_ptr<torch::jit::Function> callable(const char* name, Tensor (*kernel)(Arguments...)) {
  const auto call = [kernel](torch::jit::Stack& stack) {
    const auto given = torch::jit::last(stack, sizeof...(Arguments));
    Tensor result = [&]<size_t... index>(std::index_sequence<index...>) {
      return kernel(given[index].template to<std::decay_t<Arguments>>()...);
    }(std::index_sequence_for<Arguments...>());
    torch::jit::drop(stack, sizeof...(Arguments));
    stack.emplace_back(std::move(result));
  };
  const auto schema = c10::inferFunctionSchemaSingleReturn<Tensor(Arguments...)>(name, "");
  return std::make_unique<torch::jit::BuiltinOpFunction>(name, schema, call);
}

torch::jit::Function* kernel_for(const torch::jit::Function& function) {
  // Never freed, since a worker may still be calling one when the process exits.
  static const auto* const kernels = new std::array{
      callable("pack_codes", pack_codes),
      callable("int8_product", int8_product),
      callable("pick", pick),
      callable("look_up", look_up),
      callable("normalize", normalize),
      callable("add_neighbours", add_neighbours),
      callable("multiply_pairs", multiply_pairs),
      callable("attend_within", attend_within),
  };
  if (function.qualname().prefix().starts_with("__torch__.nltp.train.network.kernels")) {
    for (const auto& kernel : *kernels) {
      if (kernel->name() == function.name() && kernel->num_inputs() == function.num_inputs()) {
        return kernel.get();
      }
    }
  }
  return nullptr;
}

}  // namespace

bool substitute_kernels(const torch::jit::Module& module) {
  bool has_substituted = false;
  if (find_loops() == nullptr) {
    return false;
  }
  for (torch::jit::Function* caller : module._ivalue()->compilation_unit()->get_functions()) {
    auto graph = torch::jit::toGraphFunction(*caller).graph();
    torch::jit::DepthFirstGraphNodeIterator nodes(graph);
    while (torch::jit::Node* node = nodes.next()) {
      const auto called =
          node->kind() == c10::prim::Constant ? node->output()->type()->cast<c10::FunctionType>() : nullptr;
      if (auto* kernel = called ? kernel_for(*called->function()) : nullptr) {
        node->output()->setType(c10::FunctionType::create(kernel));
        has_substituted = true;
      }
    }
  }
  return has_substituted;
}

}  // namespace nltp
