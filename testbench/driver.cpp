// Drives a kernel through its ports alone, on commands from standard input. It knows no kernel and no register.
//
//   simulator [SEED [PERIOD_PS [WAVES.fst [COVERAGE.dat]]]]
//
// A command is one line, its numbers in decimal. Only those with an arrow are answered, by "ok" and the numbers.
// When the design breaks a rule the last answer is "fail CAUSE". The simulator ends with its input.
//
//   write OFFSET VALUE STROBES             a register
//   read OFFSET                            -> VALUE
//   poll OFFSET MASK CYCLES                -> VALUE MISSED_AT   reads until a bit of MASK is set, or CYCLES have passed;
//                                             MISSED_AT is the cycle at which the last read without one began, or 0
//   store ADDRESS COUNT                    COUNT bytes follow the line
//   load ADDRESS COUNT                     -> (nothing), and COUNT bytes follow the line
//   allow ADDRESS COUNT PORT r|rw NAME     lets the kernel touch a buffer
//   forbid                                 takes back every "allow"
//   forget ADDRESS COUNT                   fills those bytes' pages with junk
//   timing READ WRITE LATENCY              bytes a cycle (fractions too), and cycles
//   stalls SEED AR R AW W B LONGEST        percent of the time, in spells of at most LONGEST cycles
//   fault r|w RESPONSE SKIP                answers one read beat or write burst with RESPONSE, after SKIP good ones
//   idle CYCLES
//   reset
//   observe                                -> CYCLE OWN_CYCLES BYTES_READ BYTES_WRITTEN READ_BEATS WRITE_BURSTS
//                                             MEMORY_BUSY INTERRUPT
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <sstream>

#include "bench.h"

namespace {

FILE* answers;

void answer(std::initializer_list<uint64_t> numbers) {
    std::fputs("ok", answers);
    for (const uint64_t number : numbers) std::fprintf(answers, " %" PRIu64, number);
    std::fputc('\n', answers);
}

class Command {
public:
    explicit Command(const std::string& line) : words_(line) {}

    template <typename T = uint64_t>
    T next() {
        T value{};
        if (!(words_ >> value)) throw std::runtime_error("malformed command: " + words_.str());
        return value;
    }

private:
    std::istringstream words_;
};

// Splits a copy into pieces, so that a large buffer is not held twice.
template <typename Copy>
void in_pieces(Command& command, Copy copy) {
    static uint8_t piece[1 << 16];
    const uint64_t address = command.next(), count = command.next();
    for (uint64_t done = 0; done < count; done += sizeof piece)
        copy(address + done, piece, std::min<uint64_t>(count - done, sizeof piece));
}

void store(Memory& memory, Command& command) {
    in_pieces(command, [&](uint64_t address, uint8_t* piece, size_t size) {
        if (!std::cin.read(reinterpret_cast<char*>(piece), static_cast<std::streamsize>(size)))
            throw std::runtime_error("the input ended inside a store");
        memory.store(address, piece, size);
    });
}

void load(Memory& memory, Command& command) {
    answer({});
    in_pieces(command, [&](uint64_t address, uint8_t* piece, size_t size) {
        memory.load(address, piece, size);
        std::fwrite(piece, 1, size, answers);
    });
}

void poll(Bench& bench, Command& command) {
    const uint64_t offset = command.next(), mask = command.next(), until = bench.cycle + command.next();
    uint64_t value, missed_at = 0;
    do {
        const uint64_t began = bench.cycle;
        value = bench.read_register(offset);
        if (!(value & mask)) missed_at = began;
    } while (!(value & mask) && bench.cycle < until);
    answer({value, missed_at});
}

void allow(Memory& memory, Command& command) {
    const uint64_t address = command.next(), bytes = command.next();
    const auto port = command.next<unsigned>();
    const auto access = command.next<std::string>(), name = command.next<std::string>();
    memory.allow({name, address, bytes, port, access == "rw"});
}

void execute(Bench& bench, Command command) {
    MemorySystem& system = bench.system;
    const auto verb = command.next<std::string>();
    const auto small = [&] { return command.next<unsigned>(); };
    if (verb == "write") {
        const unsigned offset = small(), value = small(), strobes = small();
        bench.write_register(offset, value, strobes);
    } else if (verb == "read") {
        answer({bench.read_register(command.next())});
    } else if (verb == "poll") {
        poll(bench, command);
    } else if (verb == "store") {
        store(system.memory, command);
    } else if (verb == "load") {
        load(system.memory, command);
    } else if (verb == "allow") {
        allow(system.memory, command);
    } else if (verb == "forbid") {
        system.memory.forbid();
    } else if (verb == "forget") {
        const uint64_t address = command.next();
        system.memory.forget(address, command.next());
    } else if (verb == "timing") {
        system.timing = {command.next<double>(), command.next<double>(), command.next()};
    } else if (verb == "stalls") {
        const uint64_t seed = command.next();
        const StallPercents percent{small(), small(), small(), small(), small()};
        bench.stall(seed, percent, std::max(small(), 1u));
    } else if (verb == "fault") {
        Fault& fault = command.next<std::string>() == "r" ? system.read_fault : system.write_fault;
        fault = {small(), command.next()};
    } else if (verb == "idle") {
        for (uint64_t left = command.next(); left > 0; left--) bench.idle();
    } else if (verb == "reset") {
        bench.reset();
    } else if (verb == "observe") {
        const Traffic& traffic = system.traffic;
        answer({bench.cycle, bench.own_cycles, traffic.bytes_read, traffic.bytes_written, traffic.read_beats,
                traffic.write_bursts, bench.memory_busy(), bench.interrupt()});
    } else {
        throw std::runtime_error("unknown command: " + verb);
    }
    std::fflush(answers);
}

int serve(const std::vector<model::Port>& ports, uint64_t period_ps) {
    std::optional<Bench> bench;
    try {
        bench.emplace(ports, period_ps).reset();
        for (std::string line; std::getline(std::cin, line);) execute(*bench, Command(line));
        return EXIT_SUCCESS;
    } catch (const Violation& violation) {
        std::fprintf(answers, "fail cycle %" PRIu64 ": %s\n", bench ? bench->cycle : 0, violation.what());
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return EXIT_FAILURE;
}

}  // namespace

int main(int argc, char** argv) {
    // A $display in the design must not be taken for an answer.
    answers = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    std::signal(SIGPIPE, SIG_IGN);  // the trace is worth finishing even when the host has gone
    std::ios::sync_with_stdio(false);

    const auto number = [&](int index, uint64_t otherwise) {
        return index < argc ? std::strtoull(argv[index], nullptr, 10) : otherwise;
    };
    const auto ports = model::open(static_cast<uint32_t>(number(1, 1)), argc > 3 ? argv[3] : "");
    const int status = serve(ports, number(2, 4000));
    model::close(argc > 4 ? argv[4] : "");
    return status;
}
