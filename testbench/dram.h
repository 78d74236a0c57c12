// One DRAM channel behind one AXI4 port. Reads and writes share its time.
//
// It is as unkind as AXI allows: a read sees memory as it was at the AR handshake, a write lands at its B handshake,
// and the read and response signals carry junk while they are not valid.
#pragma once

#include <deque>
#include <utility>

#include "channels.h"
#include "memory.h"

struct Timing {
    double read_bytes_per_cycle = widest_beat_bytes * 2, write_bytes_per_cycle = widest_beat_bytes * 2;
    uint64_t latency = 1;  // from AR to the first R, and from the last W to B
};

struct StallPercents {
    unsigned ar, r, aw, w, b;
};

// Answers one read beat or one write burst with an error, after `skip` good ones.
struct Fault {
    static constexpr unsigned okay = 0;
    unsigned response = okay;
    uint64_t skip = 0;

    unsigned next() {
        if (response == okay || skip-- > 0) return okay;
        return std::exchange(response, okay);
    }
};

struct Traffic {
    uint64_t bytes_read = 0, bytes_written = 0, read_beats = 0, write_bursts = 0;
};

// What all ports have in common.
struct MemorySystem {
    Memory memory;
    Timing timing;
    Fault read_fault, write_fault;
    Traffic traffic;
};

// What the ports did in one cycle.
struct Activity {
    bool transferred = false;
    bool kept_waiting = false;  // the memory owes the kernel something
};

class Dram {
public:
    Dram(const Bus& bus, unsigned port, MemorySystem& system)
        : system_(system), port_(port), beat_bytes_(bus["rdata"].bits() / 8), ar_(bus, "ar", beat_bytes_),
          aw_(bus, "aw", beat_bytes_), w_(bus), rvalid_(bus["rvalid"]), rready_(bus["rready"]), rdata_(bus["rdata"]),
          rresp_(bus["rresp"]), rlast_(bus["rlast"]), bvalid_(bus["bvalid"]), bready_(bus["bready"]),
          bresp_(bus["bresp"]) {
        if (beat_bytes_ > widest_beat_bytes || bus["wdata"].bits() != rdata_.bits())
            throw Violation(bus.name("rdata") + " and wdata must have one width, of at most 512 bits");
        bus.tie_low("rid");
        bus.tie_low("bid");
    }

    void stall(Random& seeds, StallPercents percent, unsigned longest) {
        ar_gate_ = Gate(seeds.next(), percent.ar, longest);
        r_gate_ = Gate(seeds.next(), percent.r, longest);
        aw_gate_ = Gate(seeds.next(), percent.aw, longest);
        w_gate_ = Gate(seeds.next(), percent.w, longest);
        b_gate_ = Gate(seeds.next(), percent.b, longest);
    }

    // Drops all that is in flight, as an interconnect does in reset.
    void reset() {
        reads_.clear();
        addresses_.clear();
        early_beats_.clear();
        responses_.clear();
        read_bursts_ = 0;
        r_offered_ = b_offered_ = false;
        ar_.reset();
        aw_.reset();
        w_.reset();
        for (const Pin& pin : {ar_.ready, aw_.ready, w_.ready, rvalid_, bvalid_}) pin.set(0);
    }

    bool requesting() const { return ar_.valid.get() || aw_.valid.get() || w_.valid.get(); }

    bool busy() const {
        return requesting() || !reads_.empty() || !addresses_.empty() || !early_beats_.empty() || !responses_.empty();
    }

    // Sets the kernel's inputs for cycle `now`.
    void drive(uint64_t now) {
        const bool has_data = w_.valid.get() || !early_beats_.empty();
        ar_.ready.set(ar_gate_.open(ar_.valid.get()) && read_bursts_ < most_bursts);
        aw_.ready.set(aw_gate_.open(aw_.valid.get() && has_data) && addresses_.size() + responses_.size() < most_bursts);
        drive_data(now);
        if (b_gate_.open() && !b_offered_ && !responses_.empty() && responses_.front().due <= now) {
            bresp_.set(system_.write_fault.next());
            b_offered_ = true;
        }
        if (!b_offered_ && bvalid_.get()) bresp_.set(junk_.next());
        bvalid_.set(b_offered_);
    }

    // Takes the transfers that happen at the end of cycle `now`.
    void sample(uint64_t now, Activity& activity) {
        const bool ar = ar_.sample(), aw = aw_.sample(), w = w_.sample();
        const bool r = r_offered_ && rready_.get(), b = b_offered_ && bready_.get();
        activity.transferred |= ar || aw || w || r || b;
        activity.kept_waiting |= (!reads_.empty() && !r_offered_) || (!responses_.empty() && !b_offered_) ||
                                 (ar_.waiting() && read_bursts_ < most_bursts) ||
                                 (w_.waiting() && (aw_.valid.get() || !addresses_.empty()));
        if (ar) begin_read(ar_.payload, now);
        if (r) end_read_beat();
        if (aw) {
            system_.memory.check(port_, true, aw_.payload.address, aw_.payload.beats * beat_bytes_);
            addresses_.push_back({aw_.payload, {}, 0});
        }
        if (w) {
            early_beats_.push_back(w_.payload);
            system_.traffic.bytes_written += beat_bytes_;
        }
        if (aw || w) gather_writes(now);
        if (b) end_write();
    }

private:
    static constexpr size_t most_bursts = 32;  // in flight, each way

    struct ReadBeat {
        BeatData data;
        uint64_t due;
        bool last;
    };

    struct Write {
        Burst burst;
        std::vector<WriteBeat> beats;
        uint64_t due;
    };

    // R and W: each beat takes the channel for its share of a cycle. When both wait, they take turns.
    void drive_data(uint64_t now) {
        const bool can_read = r_gate_.open() && !r_offered_ && !reads_.empty() && reads_.front().due <= now;
        const bool can_write = w_gate_.open(!addresses_.empty()) && w_.valid.get();
        bool writing = false;
        for (const bool write_turn : {!wrote_last_, wrote_last_}) {
            if (!(write_turn ? can_write : can_read) || free_at_ >= static_cast<double>(now + 1)) continue;
            const Timing& timing = system_.timing;
            const double rate = write_turn ? timing.write_bytes_per_cycle : timing.read_bytes_per_cycle;
            free_at_ = std::max(free_at_, static_cast<double>(now)) + beat_bytes_ / rate;
            wrote_last_ = write_turn;
            if (write_turn) writing = true;
            else offer_read_beat();
        }
        w_.ready.set(writing || (!w_.valid.get() && junk_.below(2)));
        if (!r_offered_ && rvalid_.get()) {
            junk_.fill(rdata_.bytes(), beat_bytes_);
            rresp_.set(junk_.next());
            rlast_.set(junk_.next());
        }
        rvalid_.set(r_offered_);
    }

    void offer_read_beat() {
        const unsigned response = system_.read_fault.next();
        if (response == Fault::okay) std::memcpy(rdata_.bytes(), reads_.front().data.data(), beat_bytes_);
        else junk_.fill(rdata_.bytes(), beat_bytes_);
        rresp_.set(response);
        rlast_.set(reads_.front().last);
        r_offered_ = true;
    }

    void begin_read(const Burst& burst, uint64_t now) {
        system_.memory.check(port_, false, burst.address, burst.beats * beat_bytes_);
        for (uint64_t beat = 0; beat < burst.beats; beat++) {
            reads_.push_back({{}, now + system_.timing.latency, beat + 1 == burst.beats});
            system_.memory.load(burst.address + beat * beat_bytes_, reads_.back().data.data(), beat_bytes_);
        }
        read_bursts_++;
    }

    void end_read_beat() {
        read_bursts_ -= reads_.front().last;
        reads_.pop_front();
        r_offered_ = false;
        system_.traffic.bytes_read += beat_bytes_;
        system_.traffic.read_beats++;
    }

    // Pairs W beats with AW bursts: either may come first.
    void gather_writes(uint64_t now) {
        while (!addresses_.empty() && !early_beats_.empty()) {
            Write& write = addresses_.front();
            write.beats.push_back(early_beats_.front());
            early_beats_.pop_front();
            const bool complete = write.beats.size() == write.burst.beats;
            if (write.beats.back().last != complete)
                throw Violation(w_.name + "last is " + (complete ? "low" : "high") + " on beat " +
                                std::to_string(write.beats.size()) + " of " + std::to_string(write.burst.beats));
            if (!complete) continue;
            write.due = now + system_.timing.latency;
            responses_.push_back(std::move(write));
            addresses_.pop_front();
        }
    }

    void end_write() {
        const Write& write = responses_.front();
        if (bresp_.get() == Fault::okay) {
            for (size_t beat = 0; beat < write.beats.size(); beat++)
                store(write.burst.address + beat * beat_bytes_, write.beats[beat]);
        }
        responses_.pop_front();
        b_offered_ = false;
        system_.traffic.write_bursts++;
    }

    void store(uint64_t address, const WriteBeat& beat) {
        if (beat.strobes == ~uint64_t{0} >> (64 - beat_bytes_))
            return system_.memory.store(address, beat.data.data(), beat_bytes_);
        for (unsigned byte = 0; byte < beat_bytes_; byte++)
            if (beat.strobes >> byte & 1) system_.memory.store(address + byte, &beat.data[byte], 1);
    }

    MemorySystem& system_;
    const unsigned port_, beat_bytes_;
    AddressChannel ar_, aw_;
    WriteChannel w_;
    const Pin rvalid_, rready_, rdata_, rresp_, rlast_, bvalid_, bready_, bresp_;
    Gate ar_gate_, r_gate_, aw_gate_, w_gate_, b_gate_;
    Random junk_;

    std::deque<ReadBeat> reads_;
    std::deque<Write> addresses_, responses_;  // waiting for their data; waiting for B
    std::deque<WriteBeat> early_beats_;        // waiting for their address
    size_t read_bursts_ = 0;
    bool r_offered_ = false, b_offered_ = false, wrote_last_ = false;
    double free_at_ = 0;  // the cycle at which the channel has served all that it took on
};
