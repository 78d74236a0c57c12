// For a file that uses the standard library without including it.
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#else
#include <float.h>
#include <hls_half.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <ap_utils.h>
#define _Float16 half
typedef unsigned char uchar;
#endif
#ifdef __cplusplus
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iostream>
#define restrict __restrict
template <class _A, class _B> auto min(_A __a, _B __b) -> decltype(__a + __b);
template <class _A, class _B> auto max(_A __a, _B __b) -> decltype(__a + __b);
#endif
