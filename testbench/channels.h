// The three channels that an AXI4 master drives, each with its protocol checks.
#pragma once

#include <array>

#include "pins.h"

constexpr unsigned widest_beat_bytes = 64;
using BeatData = std::array<uint8_t, widest_beat_bytes>;

// Once VALID is up, it and the payload hold until READY.
template <typename Payload>
class Handshake {
public:
    Handshake(const Bus& bus, const std::string& channel)
        : valid(bus[channel + "valid"]), ready(bus[channel + "ready"]), name(bus.name(channel)) {}

    // Call before each clock edge. True when `payload` is transferred at that edge.
    template <typename Read>
    bool sample(Read read) {
        if (!valid.get()) {
            if (waiting_) throw Violation(name + "valid fell before its handshake");
            return false;
        }
        const Payload offered = read();
        if (waiting_ && !(offered == payload)) throw Violation(name + "* changed while waiting for ready");
        payload = offered;
        waiting_ = !ready.get();
        return !waiting_;
    }

    bool waiting() const { return waiting_; }
    void reset() { waiting_ = false; }

    const Pin valid, ready;
    const std::string name;
    Payload payload{};

private:
    bool waiting_ = false;
};

struct Burst {
    uint64_t address, beats;
    bool operator==(const Burst& other) const { return address == other.address && beats == other.beats; }
};

// AR or AW.
class AddressChannel : public Handshake<Burst> {
public:
    AddressChannel(const Bus& bus, const std::string& channel, unsigned beat_bytes)
        : Handshake(bus, channel), address_(bus[channel + "addr"]), length_(bus[channel + "len"]),
          size_(bus[channel + "size"]), kind_(bus[channel + "burst"]), beat_bytes_(beat_bytes) {
        // The values of the RTL-kernel contract. A design may leave these ports out.
        const std::pair<std::string, uint64_t> constants[] = {
            {"id", 0}, {"lock", 0}, {"cache", 0b0011}, {"prot", 0}, {"qos", 0}};
        for (const auto& [signal, value] : constants)
            if (bus.has(channel + signal)) constants_.push_back({bus[channel + signal], value, signal});
    }

    bool sample() {
        return Handshake::sample([&] {
            constexpr uint64_t incrementing = 1, page = 4096;
            const Burst burst{address_.get(), length_.get() + 1};
            const auto refuse = [&](const std::string& why) {
                throw Violation(name + "*: the burst of " + std::to_string(burst.beats) + " beats at " +
                                hex(burst.address) + " " + why);
            };
            if (kind_.get() != incrementing) refuse("is not INCR");
            if (1u << size_.get() != beat_bytes_) refuse("is not as wide as the bus");
            if (burst.address % beat_bytes_) refuse("is not aligned to the bus");
            if (burst.address % page + burst.beats * beat_bytes_ > page) refuse("crosses a 4 KiB boundary");
            for (const Constant& constant : constants_)
                if (constant.pin.get() != constant.value) refuse("has the wrong " + constant.signal);
            return burst;
        });
    }

private:
    struct Constant {
        Pin pin;
        uint64_t value;
        std::string signal;
    };

    std::vector<Constant> constants_;
    const Pin address_, length_, size_, kind_;
    const unsigned beat_bytes_;
};

struct WriteBeat {
    BeatData data;
    uint64_t strobes;
    bool last;
    bool operator==(const WriteBeat& other) const {
        return data == other.data && strobes == other.strobes && last == other.last;
    }
};

class WriteChannel : public Handshake<WriteBeat> {
public:
    explicit WriteChannel(const Bus& bus)
        : Handshake(bus, "w"), data_(bus["wdata"]), strobes_(bus["wstrb"]), last_(bus["wlast"]) {}

    bool sample() {
        return Handshake::sample([&] {
            WriteBeat beat{{}, strobes_.get(), last_.get() != 0};
            std::memcpy(beat.data.data(), data_.bytes(), data_.bits() / 8);
            return beat;
        });
    }

private:
    const Pin data_, strobes_, last_;
};
