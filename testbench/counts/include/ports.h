// The arguments of a kernel under test, and the report of its run.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "hls.h"

namespace ports {

constexpr std::size_t ARRAY_BYTES = 2 << 20, STREAM_ITEMS = 1 << 13;
// Without a pragma, a reference to a number is a scalar parameter, and all else is DRAM.
enum Place { CHIP, DRAM, STREAM, UNSAID };

// The byte that all data is made of, or -1 for random data.
inline int filling;

inline void *fill(void *begin, std::size_t size) {
    std::generate_n(static_cast<unsigned char *>(begin), size, [] { return filling < 0 ? std::rand() : filling; });
    return begin;
}

inline void watch(const char *name, Place place, const void *begin, std::size_t size) {
    if (place == CHIP) return;
    if (tally::region_count == tally::MAX_REGIONS) throw std::length_error("too many ports");
    tally::regions[tally::region_count++] = {name, place == STREAM, reinterpret_cast<std::uintptr_t>(begin), size};
}

template <class T> T *make(T *, const char *name, Place place) {
    void *array = fill(std::aligned_alloc(64, ARRAY_BYTES), ARRAY_BYTES);
    watch(name, place, array, ARRAY_BYTES);
    return static_cast<T *>(array);
}

template <class T> hls::stream<T> *make(hls::stream<T> *, const char *name, Place) {
    auto *stream = new hls::stream<T>;
    stream->items.resize(STREAM_ITEMS);
    for (T &item : stream->items) fill(&item, sizeof item);
    watch(name, STREAM, stream, sizeof *stream);
    return stream;
}

template <class T> constexpr bool is_number = std::is_arithmetic_v<T>;
template <int W, int F, bool S> constexpr bool is_number<ap::Number<W, F, S>> = true;

// A value for parameter K of a kernel, which is a pointer or a reference.
template <int K, class Result, class... Parameters>
decltype(auto) argument(Result (*)(Parameters...), const char *name, Place place) {
    using T = std::tuple_element_t<K, std::tuple<Parameters...>>;
    constexpr bool is_scalar = std::is_reference_v<T> && is_number<std::decay_t<T>>;
    if constexpr (std::is_pointer_v<T>) return make(T(), name, place);
    else return *make(std::add_pointer_t<T>(), name, is_scalar && place == UNSAID ? CHIP : place);
}

// A line for each count, under the names of hdlgen's JSON.
inline void report() {
    const auto &[operations, read, written] = tally::counts;
    std::printf("arithmetic %ld\ncomparison %ld\nindexing %ld\n", operations[0], operations[1], operations[2]);
    for (int k = 0; k < tally::region_count; k++) {
        const char *name = tally::regions[k].name, *kind = tally::regions[k].is_stream ? "stream_" : "";
        std::printf("%sbytes_read %ld\n%sbytes_written %ld\n", kind, read[k], kind, written[k]);
        std::printf("%s.bytes_read %ld\n%s.bytes_written %ld\n", name, read[k], name, written[k]);
    }
}

} // namespace ports
