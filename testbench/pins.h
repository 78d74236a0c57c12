// Pins by name, and the failure that ends a simulation.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

#include "model.h"

// The design broke a rule.
struct Violation : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline std::string hex(uint64_t value) {
    char text[24];
    std::snprintf(text, sizeof text, "0x%" PRIx64, value);
    return text;
}

class Pin {
public:
    explicit Pin(const model::Port& port) : value_(port.value), bits_(port.bits) {}

    uint64_t get() const {
        if (bits_ <= 8) return *static_cast<uint8_t*>(value_);
        if (bits_ <= 16) return *static_cast<uint16_t*>(value_);
        if (bits_ <= 32) return *static_cast<uint32_t*>(value_);
        return *static_cast<uint64_t*>(value_);
    }

    void set(uint64_t value) const {
        if (bits_ < 64) value &= (uint64_t{1} << bits_) - 1;  // Verilator relies on clean upper bits
        if (bits_ <= 8) *static_cast<uint8_t*>(value_) = static_cast<uint8_t>(value);
        else if (bits_ <= 16) *static_cast<uint16_t*>(value_) = static_cast<uint16_t>(value);
        else if (bits_ <= 32) *static_cast<uint32_t*>(value_) = static_cast<uint32_t>(value);
        else *static_cast<uint64_t*>(value_) = value;
    }

    uint8_t* bytes() const { return static_cast<uint8_t*>(value_); }
    unsigned bits() const { return bits_; }

private:
    void* value_;
    unsigned bits_;
};

// The ports whose names start with one prefix, such as "m_axi_gmem0_".
class Bus {
public:
    Bus(const std::vector<model::Port>& ports, std::string prefix) : ports_(ports), prefix_(std::move(prefix)) {}

    bool has(const std::string& signal) const { return find(signal) != nullptr; }
    std::string name(const std::string& signal) const { return prefix_ + signal; }

    Pin operator[](const std::string& signal) const {
        const model::Port* port = find(signal);
        if (!port) throw Violation("the top module has no port " + name(signal));
        return Pin(*port);
    }

    // Drives an input that a design may leave out.
    void tie_low(const std::string& signal) const {
        if (has(signal)) (*this)[signal].set(0);
    }

private:
    const model::Port* find(const std::string& signal) const {
        for (const model::Port& port : ports_)
            if (port.name == name(signal)) return &port;
        return nullptr;
    }

    const std::vector<model::Port>& ports_;
    std::string prefix_;
};
