// The C++ interface of tadpole: inline wrappers over the C one, with errors as exceptions, and an owning NDArray.
#pragma once

#include "cpp/chain.hpp"
#include "cpp/dlpack.hpp"
#include "cpp/exec.hpp"
#include "cpp/field.hpp"
#include "cpp/ndarray.hpp"
#include "cpp/results.hpp"
#include "helpers/convert.hpp"
#include "helpers/tad.hpp"
