// The counters that an instrumented kernel calls. Bytes are told by their address.
#pragma once
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

namespace tally {

enum Kind { ARITHMETIC, COMPARISON, INDEXING };
constexpr int MAX_REGIONS = 8;

struct Counts {
    long operations[3], read[MAX_REGIONS], written[MAX_REGIONS];
};
// An array or a stream that is off the chip.
struct Region {
    const char *name;
    bool is_stream;
    std::uintptr_t begin, size;
};

inline Counts counts;
inline Region regions[MAX_REGIONS];
inline int region_count;

constexpr bool running() { return !__builtin_is_constant_evaluated(); }

constexpr void count(Kind kind, int times = 1) {
    if (running()) counts.operations[kind] += times;
}

inline void move(long *bytes, const void *address, std::size_t length) {
    for (int k = 0; k < region_count; k++)
        if (reinterpret_cast<std::uintptr_t>(address) - regions[k].begin < regions[k].size) bytes[k] += length;
}

// Each gives back the object that it is handed. A class that copies itself is counted by its own body.
template <class T> constexpr T &load(T &object) {
    if (running() && std::is_trivially_copy_constructible_v<T>) move(counts.read, &object, sizeof object);
    return object;
}
template <class T> constexpr T &store(T &object) {
    if (running()) move(counts.written, &object, sizeof object);
    return object;
}
template <class T> constexpr T &update(T &object) { return store(load(object)); }

// For std::min and std::max, whose result would else be read from DRAM a second time.
template <class T> constexpr std::remove_const_t<T> copy(T &object) { return load(object); }

inline void *memmove(void *to, const void *from, std::size_t length) {
    move(counts.read, from, length);
    move(counts.written, to, length);
    return std::memmove(to, from, length);
}
inline void *memset(void *to, int byte, std::size_t length) {
    move(counts.written, to, length);
    return std::memset(to, byte, length);
}

// Takes back what was counted since it was made: a constant's work, a static's initializer, a loop's failing test.
struct Mark {
    Counts before = running() ? counts : Counts{};

    constexpr void undo() const {
        if (running()) counts = before;
    }
    template <class T> constexpr T undo(T value) const { return undo(), value; }
    constexpr bool test(bool passed) const { return passed || undo(false); }
};

// The array of a range-for, and its iterator.
template <bool Copies, class T> struct Elements {
    T *at, *last;

    constexpr Elements begin() const { return *this; }
    constexpr T *end() const { return last; }
    constexpr bool operator!=(T *other) const { return at != other; }
    constexpr void operator++() { ++at; }
    constexpr T &operator*() const {
        count(ARITHMETIC), count(COMPARISON), count(INDEXING);
        return Copies ? load(*at) : *at;
    }
};
template <bool Copies, class T, std::size_t N> constexpr Elements<Copies, T> each(T (&array)[N]) {
    return {array, array + N};
}

} // namespace tally
