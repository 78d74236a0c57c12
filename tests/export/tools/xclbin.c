// xclbin MHZ INSTANCE ARGUMENTS < metadata.xml > out.xclbin
// An xclbin without a bitstream, laid out by XRT's own header. So many of the kernel's arguments are in its one bank.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xclbin.h>

enum { SECTIONS = 5, SECTION_BYTES = 16384 };

static _Alignas(8) char file[(1 + SECTIONS) * SECTION_BYTES];

static void *add_section(enum axlf_section_kind kind, size_t bytes) {
    struct axlf *const top = (struct axlf *)file;
    struct axlf_section_header *const section = top->m_sections + top->m_header.m_numSections++;
    *section = (struct axlf_section_header){kind, "", top->m_header.m_numSections * SECTION_BYTES, bytes};
    return file + section->m_sectionOffset;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    struct axlf *const top = (struct axlf *)file;
    strcpy(top->m_magic, "xclbin2");
    top->m_header.m_length = sizeof file;
    memset(top->m_header.uuid, 7, sizeof top->m_header.uuid);

    struct mem_topology *const memory = add_section(MEM_TOPOLOGY, sizeof *memory);
    *memory = (struct mem_topology){1, {{.m_type = MEM_DDR4, .m_used = 1, .m_size = 1 << 24, .m_tag = "bank0"}}};

    struct ip_layout *const layout = add_section(IP_LAYOUT, sizeof *layout);
    *layout = (struct ip_layout){1, {{.m_type = IP_KERNEL, .m_base_address = 0x1800000}}};
    strcpy((char *)layout->m_ip_data[0].m_name, argv[2]);

    struct connectivity *const links = add_section(CONNECTIVITY, SECTION_BYTES);
    struct connection *link = links->m_connection;
    for (links->m_count = 0; links->m_count < atoi(argv[3]); links->m_count++) link++->arg_index = links->m_count;

    struct clock_freq_topology *const clocks = add_section(CLOCK_FREQ_TOPOLOGY, SECTION_BYTES);
    struct clock_freq *clock = clocks->m_clock_freq;
    clocks->m_count = 2;
    *clock++ = (struct clock_freq){.m_freq_Mhz = 500, .m_type = CT_KERNEL, .m_name = "KERNEL_CLK"};
    *clock = (struct clock_freq){.m_freq_Mhz = atoi(argv[1]), .m_type = CT_DATA, .m_name = "DATA_CLK"};

    char metadata[SECTION_BYTES];
    const size_t bytes = fread(metadata, 1, sizeof metadata, stdin);
    memcpy(add_section(EMBEDDED_METADATA, bytes), metadata, bytes);
    return fwrite(file, sizeof file, 1, stdout) != 1;
}
