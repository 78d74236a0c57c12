// The only hand-written code that is compiled for each design. hdlgen lists the top's ports in ports.inc.
#include "model.h"

#include "Vkernel.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif
#if VM_COVERAGE
#include "verilated_cov.h"
#endif

namespace model {

static VerilatedContext* context;
static Vkernel* top;
#if VM_TRACE
static VerilatedFstC* trace;
#endif

// Verilator cannot call a port `interrupt`: generated Verilog offers it `irq`, and it renames a netlist's itself.
static const char* contract_name(const char* name) {
    return std::string(name) == "irq" || std::string(name) == "__SYM__interrupt" ? "interrupt" : name;
}

std::vector<Port> open(uint32_t seed, [[maybe_unused]] const char* waves) {
    constexpr int random_values = 2;
    context = new VerilatedContext;
    context->randReset(random_values);
    context->randSeed(static_cast<int>(seed % INT32_MAX) + 1);  // 0 would ask for a seed from the clock
    context->traceEverOn(VM_TRACE);
    top = new Vkernel(context);
#if VM_TRACE
    trace = new VerilatedFstC;
    top->trace(trace, 99);
    trace->open(waves);
#endif
#define PORT(name, bits) {contract_name(#name), &top->name, bits},
    return {
#include "ports.inc"
    };
}

void evaluate([[maybe_unused]] uint64_t picoseconds) {
    top->eval();
#if VM_TRACE
    trace->dump(picoseconds);
#endif
}

void close([[maybe_unused]] const char* coverage) {
    top->final();
#if VM_TRACE
    trace->close();
#endif
#if VM_COVERAGE
    context->coveragep()->write(coverage);
#endif
}

}  // namespace model
