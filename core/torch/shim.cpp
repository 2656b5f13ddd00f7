// The only code that sees libtorch. `src/runtime.rs` declares these functions again, and must be kept in step.
// No exception leaves this file: a function that fails returns null or false, and `nltp_shim_error` says why.

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/InferenceMode.h>
#include <caffe2/serialize/in_memory_adapter.h>
#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/runtime/graph_executor.h>
#include <torch/csrc/jit/serialization/import.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define NLTP_SHIM extern "C" C10_EXPORT

struct Indices {
  const int64_t* data;
  size_t size;
};

namespace {

thread_local std::string last_error;
thread_local bool ran_out_of_memory = false;

template <typename Work>
auto guarded(Work work) noexcept -> decltype(work()) {
  ran_out_of_memory = false;
  try {
    const c10::InferenceMode inference;
    // The optimiser would recompile for every new shape.
    const torch::jit::GraphOptimizerEnabledGuard optimizer(false);
    return work();
  } catch (const c10::Error& error) {
    last_error = error.what_without_backtrace();
  } catch (const std::exception& error) {
    last_error = error.what();
  } catch (...) {
    last_error = "an unknown error in libtorch";
  }
  // The interpreter rethrows every error as one type, so only the text tells.
  ran_out_of_memory = last_error.contains("out of memory");
  return {};
}

// `path` is like "heads.ltp_dep.arcs".
torch::jit::Method method_at(torch::jit::Module module, std::string_view path) {
  for (size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.')) {
    module = module.attr(std::string(path.substr(0, dot))).toModule();
    path.remove_prefix(dot + 1);
  }
  return module.get_method(std::string(path));
}

}  // namespace

NLTP_SHIM const char* nltp_shim_error(bool* is_out_of_memory) {
  *is_out_of_memory = ran_out_of_memory;
  return last_error.c_str();
}

// ATen sets a thread's OpenMP limit when the thread first uses it. Done now, that cannot undo a limit set afterwards.
NLTP_SHIM void nltp_shim_start_thread() {
  guarded([] { return at::get_num_threads(); });
}

NLTP_SHIM size_t nltp_shim_gpu_count() {
  return guarded([]() -> size_t { return at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0; });
}

// Loads a script onto `device`. It keeps no pointer into `bytes`.
NLTP_SHIM torch::jit::Module* nltp_shim_load(const char* bytes, size_t size, const char* device) {
  return guarded([&] {
    auto reader = std::make_shared<caffe2::serialize::MemoryReadAdapter>(bytes, size);
    return new torch::jit::Module(torch::jit::load(std::move(reader), c10::Device(device)));
  });
}

NLTP_SHIM bool nltp_shim_prepare_as(torch::jit::Module* module, const char* precision) {
  return guarded([&] {
    module->get_method("prepare")({std::string(precision)});
#ifdef __GLIBC__
    malloc_trim(0);  // the weights as they were saved have left holes in the heap
#endif
    return true;
  });
}

NLTP_SHIM void nltp_shim_free_module(torch::jit::Module* module) { delete module; }

// Calls a method with `state`, unless that is null, and then a 1-D tensor for each of `indices`.
NLTP_SHIM at::Tensor* nltp_shim_call(const torch::jit::Module* module, const char* path, const at::Tensor* state,
                                     const Indices* indices, size_t count) {
  return guarded([&] {
    std::vector<c10::IValue> arguments;
    if (state != nullptr) {
      arguments.emplace_back(*state);
    }
    for (size_t i = 0; i < count; ++i) {
      const auto size = static_cast<int64_t>(indices[i].size);
      arguments.emplace_back(at::from_blob(const_cast<int64_t*>(indices[i].data), {size}, at::kLong));
    }
    return new at::Tensor(method_at(*module, path)(std::move(arguments)).toTensor());
  });
}

// Brings a tensor to the CPU as floats, if it is not so already. They live as long as it does.
NLTP_SHIM const float* nltp_shim_floats(at::Tensor* tensor, size_t* size) {
  return guarded([&] {
    // A GPU's scores come from half-precision products, so only half their bytes need to cross.
    *tensor = (tensor->is_cuda() ? tensor->to(at::kHalf) : *tensor).to(at::kCPU).to(at::kFloat).contiguous();
    *size = static_cast<size_t>(tensor->numel());
    return tensor->const_data_ptr<float>();
  });
}

NLTP_SHIM void nltp_shim_free_tensor(at::Tensor* tensor) { delete tensor; }
