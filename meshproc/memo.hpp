#pragma once

#include <algorithm>
#include <memory>
#include <vector>

namespace tbn {

/// Remembers results by key: the `keep` that were asked for last, and any other that someone still holds.
template <class Key, class Value>
class Memo {
public:
    explicit Memo(std::size_t keep = 1) : keep_(keep) {}

    /// `make()` returns a value or a shared pointer to one.
    template <class Make>
    std::shared_ptr<const Value> get(const Key& key, Make&& make) {
        std::shared_ptr<const Value> value;
        if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
            value = found->known.lock();
            entries_.erase(found);
        }
        // Letting go first keeps the peak of memory down.
        for (std::size_t i = keep_ > 0 ? keep_ - 1 : 0; i < entries_.size(); ++i)
            entries_[i].kept.reset();
        std::erase_if(entries_, [](const Entry& entry) { return entry.known.expired(); });
        if (!value) {
            if constexpr (std::is_same_v<decltype(make()), Value>)
                value = std::make_shared<const Value>(make());
            else
                value = make();
        }
        entries_.insert(entries_.begin(), {key, value, keep_ > 0 ? value : nullptr});
        return value;
    }

private:
    struct Entry {
        Key key;
        std::weak_ptr<const Value> known;
        std::shared_ptr<const Value> kept;
    };
    std::size_t keep_;
    std::vector<Entry> entries_; ///< The most recent first.
};

} // namespace tbn
