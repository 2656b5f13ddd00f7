// Fast CPU forms of the functions in `python/nltp/train/network/kernels.py`, which defines what each one computes.
#pragma once

#include <torch/csrc/jit/api/module.h>

namespace nltp {

// Makes a module that has not yet run call the kernels in place of its own functions. False if it calls none of
// them, or if this CPU cannot run them.
bool substitute_kernels(const torch::jit::Module& module);

}  // namespace nltp
