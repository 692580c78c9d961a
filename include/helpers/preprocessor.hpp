// The parts of Boost.Preprocessor that the tables use.
#pragma once

// Before 1.75, Boost takes nvcc for a compiler without variadic macros.
#if defined(__CUDACC__) && !defined(BOOST_PP_VARIADICS)
#define BOOST_PP_VARIADICS 1
#endif

#include <boost/preprocessor/seq/elem.hpp>
#include <boost/preprocessor/seq/for_each.hpp>
#include <boost/preprocessor/seq/for_each_i.hpp>
#include <boost/preprocessor/seq/for_each_product.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/tuple/elem.hpp>
#include <boost/preprocessor/tuple/rem.hpp>
