// The kernel's surroundings: clock, reset, a DRAM on each master port and an AXI4-Lite master on the control port.
#pragma once

#include "dram.h"

class Bench {
public:
    Bench(const std::vector<model::Port>& ports, uint64_t period_ps)
        : top_(ports, ""), control_(ports, "s_axi_control_"), period_ps_(period_ps) {
        for (unsigned port = 0;; port++) {
            const Bus bus(ports, "m_axi_gmem" + std::to_string(port) + "_");
            if (port > 0 && !bus.has("araddr")) break;
            drams_.emplace_back(bus, port, system);
        }
        control_.tie_low("awprot");
        control_.tie_low("arprot");
    }

    MemorySystem system;
    uint64_t cycle = 0;
    // Cycles that the kernel cannot blame on memory. However slow the DRAM is, they bound a job's length.
    uint64_t own_cycles = 0;

    bool interrupt() const { return interrupt_.get(); }

    bool memory_busy() const {
        return std::any_of(drams_.begin(), drams_.end(), [](const Dram& dram) { return dram.busy(); });
    }

    void stall(uint64_t seed, StallPercents percent, unsigned longest) {
        Random seeds(seed);
        for (Dram& dram : drams_) dram.stall(seeds, percent, longest);
        control_random_ = Random(seeds.next());
        control_stalls_ = percent.ar || percent.r || percent.aw || percent.w || percent.b;
    }

    // Vivado's reset blocks hold a reset for 16 cycles. The kernel may register it, so its first half goes unchecked.
    void reset() {
        constexpr unsigned cycles = 16;
        for (Dram& dram : drams_) dram.reset();
        for (const Pin& pin : {awvalid_, wvalid_, bready_, arvalid_, rready_}) pin.set(0);
        for (unsigned i = 0; i <= cycles; i++) {
            reset_n_.set(i == cycles);
            settle();
            const auto requesting = [](const Dram& dram) { return dram.requesting(); };
            if (i >= cycles / 2 && (std::any_of(drams_.begin(), drams_.end(), requesting) || bvalid_.get() ||
                                    rvalid_.get() || interrupt()))
                throw Violation("a VALID or the interrupt is high during reset");
            clock_edge();
        }
        for (unsigned i = 0; i < cycles / 2; i++) idle();
    }

    void idle() {
        tick([&] { expect_no_response(); });
    }

    void write_register(uint64_t offset, uint32_t value, unsigned strobes) {
        const unsigned address_at = delay(), data_at = delay(), ready_at = delay();
        bool address_sent = false, data_sent = false, offered = false, done = false;
        for (unsigned waited = 0; !done; waited++) {
            check_patience(waited, "write to", offset);
            offer(awvalid_, !address_sent && waited >= address_at, awaddr_, offset);
            offer(wvalid_, !data_sent && waited >= data_at, wdata_, value);
            wstrb_.set(wvalid_.get() ? strobes : control_random_.next());
            bready_.set(waited >= 2 * ready_at);
            tick([&] {
                if (!address_sent || !data_sent || rvalid_.get()) expect_no_response();
                if (offered && !bvalid_.get()) throw Violation("s_axi_control_bvalid fell before its handshake");
                offered = bvalid_.get();
                if (offered && bresp_.get()) throw Violation("the write to register " + hex(offset) + " got an error");
                address_sent |= awvalid_.get() && awready_.get();
                data_sent |= wvalid_.get() && wready_.get();
                done = offered && bready_.get();
            });
        }
        bready_.set(0);
    }

    uint32_t read_register(uint64_t offset) {
        const unsigned ready_at = delay();
        bool address_sent = false, offered = false, done = false;
        uint64_t value = 0;
        for (unsigned waited = 0; !done; waited++) {
            check_patience(waited, "read of", offset);
            offer(arvalid_, !address_sent, araddr_, offset);
            rready_.set(waited >= 2 * ready_at);
            tick([&] {
                if (!address_sent || bvalid_.get()) expect_no_response();
                if (offered && (!rvalid_.get() || rdata_.get() != value))
                    throw Violation("s_axi_control_r* changed while waiting for ready");
                offered = rvalid_.get();
                value = rdata_.get();
                if (offered && rresp_.get()) throw Violation("the read of register " + hex(offset) + " got an error");
                address_sent |= arvalid_.get() && arready_.get();
                done = offered && rready_.get();
            });
        }
        rready_.set(0);
        return static_cast<uint32_t>(value);
    }

private:
    // One cycle. `observe` sees the settled pins, just before the rising edge.
    template <typename Observe>
    void tick(Observe observe) {
        for (Dram& dram : drams_) dram.drive(cycle);
        settle();
        Activity activity;
        for (Dram& dram : drams_) dram.sample(cycle, activity);
        own_cycles += activity.transferred || !activity.kept_waiting;
        observe();
        clock_edge();
    }

    void settle() {
        clock_.set(0);
        model::evaluate(cycle * period_ps_);
    }

    void clock_edge() {
        clock_.set(1);
        model::evaluate(cycle * period_ps_ + period_ps_ / 2);
        cycle++;
    }

    void offer(const Pin& valid, bool is_valid, const Pin& payload, uint64_t value) {
        valid.set(is_valid);
        payload.set(is_valid ? value : control_random_.next());
    }

    unsigned delay() { return control_stalls_ ? static_cast<unsigned>(control_random_.below(4)) : 0; }

    void expect_no_response() const {
        if (bvalid_.get() || rvalid_.get()) throw Violation("s_axi_control gives a response that nobody asked for");
    }

    static void check_patience(unsigned waited, const char* access, uint64_t offset) {
        if (waited > 1000) throw Violation(std::string("the ") + access + " register " + hex(offset) + " got no answer");
    }

    const Bus top_, control_;
    const Pin clock_ = top_["ap_clk"], reset_n_ = top_["ap_rst_n"], interrupt_ = top_["interrupt"];
    const Pin awvalid_ = control_["awvalid"], awready_ = control_["awready"], awaddr_ = control_["awaddr"];
    const Pin wvalid_ = control_["wvalid"], wready_ = control_["wready"], wdata_ = control_["wdata"];
    const Pin wstrb_ = control_["wstrb"];
    const Pin bvalid_ = control_["bvalid"], bready_ = control_["bready"], bresp_ = control_["bresp"];
    const Pin arvalid_ = control_["arvalid"], arready_ = control_["arready"], araddr_ = control_["araddr"];
    const Pin rvalid_ = control_["rvalid"], rready_ = control_["rready"], rdata_ = control_["rdata"];
    const Pin rresp_ = control_["rresp"];
    const uint64_t period_ps_;
    std::deque<Dram> drams_;
    Random control_random_;
    bool control_stalls_ = false;
};
