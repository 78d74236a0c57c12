// Seeded back-pressure.
#pragma once

#include <cstddef>
#include <cstdint>

// SplitMix64: the same numbers from every compiler and library.
class Random {
public:
    explicit Random(uint64_t seed = 0) : state_(seed) {}

    uint64_t next() {
        uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    uint64_t below(uint64_t limit) { return next() % limit; }

    void fill(uint8_t* bytes, size_t count) {
        uint64_t word = 0;
        for (size_t i = 0; i < count; i++, word >>= 8) {
            if (i % 8 == 0) word = next();
            bytes[i] = static_cast<uint8_t>(word);
        }
    }

private:
    uint64_t state_;
};

// Holds one channel up for about `percent` of the time, in spells of 1 to `longest` cycles.
class Gate {
public:
    Gate() = default;
    Gate(uint64_t seed, unsigned percent, unsigned longest) : random_(seed), percent_(percent), longest_(longest) {}

    // Call once a cycle. In some spells the gate opens only once the other side is `asking`, as AXI allows a slave to.
    bool open(bool asking = true) {
        if (percent_ == 0) return true;
        if (left_ == 0) {
            left_ = 1 + random_.below(longest_);
            closed_ = random_.below(100) < percent_;
            if (random_.below(16) == 0) shy_ = !shy_;
        }
        left_--;
        return !closed_ && (asking || !shy_);
    }

private:
    Random random_;
    unsigned percent_ = 0, longest_ = 1;
    uint64_t left_ = 0;
    bool closed_ = false, shy_ = false;
};
