#pragma once

#include "meshproc/analyzer.hpp"

namespace tbn {

/// Keeps things that were made from constant shared data until any of that data is gone.
template <class Value>
class UploadCache {
public:
    /// `slot` tells apart things that are wanted together. A new `variant` replaces the slot's old one.
    template <class Make>
    const Value& get(std::initializer_list<Shared<void>> sources, unsigned slot, std::uint64_t variant, Make&& make) {
        const auto same_source = [](const Source& known, const Shared<void>& asked) {
            return known.address == asked.get();
        };
        auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
            return entry.slot == slot && std::ranges::equal(entry.sources, sources, same_source);
        });
        if (found != entries_.end() && found->variant == variant)
            return *found->value;
        if (found != entries_.end())
            entries_.erase(found);
        Entry entry{{}, slot, variant, std::make_unique<Value>(make())};
        for (const Shared<void>& source : sources)
            entry.sources.push_back({source.get(), source});
        return *entries_.emplace_back(std::move(entry)).value;
    }

    /// Call it once the sources for a picture exist and before any `get`: a new source may have an old one's address.
    void drop_stale() {
        const auto is_gone = [](const Source& source) { return source.address != nullptr && source.life.expired(); };
        std::erase_if(entries_, [&](const Entry& entry) { return std::ranges::any_of(entry.sources, is_gone); });
    }

private:
    struct Source {
        const void* address;
        std::weak_ptr<const void> life;
    };
    struct Entry {
        std::vector<Source> sources;
        unsigned slot;
        std::uint64_t variant;
        std::unique_ptr<Value> value;
    };
    std::vector<Entry> entries_;
};

} // namespace tbn
