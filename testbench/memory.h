// A sparse 64-bit memory, and the parts of it that the kernel may touch.
#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>

#include "pins.h"
#include "stalls.h"

struct Region {
    std::string name;
    uint64_t address, bytes;
    unsigned port;
    bool writable;
};

class Memory {
public:
    void store(uint64_t address, const uint8_t* bytes, size_t count) {
        each_piece(address, count, [&](uint8_t* piece, size_t done, size_t size) {
            std::memcpy(piece, bytes + done, size);
        });
    }

    void load(uint64_t address, uint8_t* bytes, size_t count) {
        each_piece(address, count, [&](uint8_t* piece, size_t done, size_t size) {
            std::memcpy(bytes + done, piece, size);
        });
    }

    void allow(Region region) { regions_.push_back(std::move(region)); }

    void forbid() { regions_.clear(); }

    // Turns the pages of a buffer back into junk, so that no job can pass on the results of an earlier one.
    void forget(uint64_t address, uint64_t count) {
        for (uint64_t page = address / page_bytes; page <= (address + count) / page_bytes; page++) pages_.erase(page);
    }

    void check(unsigned port, bool writing, uint64_t address, uint64_t bytes) const {
        const auto refuse = [&](const std::string& why) {
            throw Violation("m_axi_gmem" + std::to_string(port) + (writing ? " writes " : " reads ") +
                            std::to_string(bytes) + " bytes at " + hex(address) + ", " + why);
        };
        const Region* found = nullptr;
        for (const Region& region : regions_)
            if (address - region.address < region.bytes && (!found || region.port == port)) found = &region;
        if (!found) refuse("outside the job's buffers");
        const std::string buffer = "the buffer '" + found->name + "'";
        if (bytes > found->bytes - (address - found->address)) refuse("past the end of " + buffer);
        if (found->port != port) refuse("but " + buffer + " is behind port " + std::to_string(found->port));
        if (writing && !found->writable) refuse("but " + buffer + " is an input");
    }

private:
    static constexpr size_t page_bytes = 4096;

    template <typename Visit>
    void each_piece(uint64_t address, size_t count, Visit visit) {
        for (size_t done = 0; done < count;) {
            const size_t offset = (address + done) % page_bytes, size = std::min(count - done, page_bytes - offset);
            const auto [page, fresh] = pages_.try_emplace((address + done) / page_bytes);
            if (fresh) junk_.fill(page->second.data(), page_bytes);
            visit(page->second.data() + offset, done, size);
            done += size;
        }
    }

    std::unordered_map<uint64_t, std::array<uint8_t, page_bytes>> pages_;
    std::vector<Region> regions_;
    Random junk_;
};
