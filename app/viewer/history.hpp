#pragma once

#include "app/settings/settings.hpp"

namespace tbn {

/// Undo and redo for settings. The camera and the selection are left alone.
class History {
public:
    explicit History(Settings start = {}) : current_(std::move(start)) {}

    /// Makes a step of whatever has changed. Call it between gestures, so that a drag is one step.
    void record(const Settings& settings) {
        if (seen_as(settings, current_) == current_)
            return;
        past_.push_back(std::exchange(current_, settings));
        future_.clear();
    }
    bool can_undo() const { return !past_.empty(); }
    bool can_redo() const { return !future_.empty(); }
    void undo(Settings& settings) { step(past_, future_, settings); }
    void redo(Settings& settings) { step(future_, past_, settings); }

    /// Forgets the last step, if it led to `rejected`.
    void reject(const Settings& rejected) {
        if (can_undo() && seen_as(rejected, current_) == current_) {
            current_ = std::move(past_.back());
            past_.pop_back();
        }
    }

private:
    void step(std::vector<Settings>& from, std::vector<Settings>& to, Settings& settings) {
        record(settings);
        if (from.empty())
            return;
        to.push_back(std::exchange(current_, std::move(from.back())));
        from.pop_back();
        settings = seen_as(current_, settings);
    }

    Settings current_;
    std::vector<Settings> past_, future_;
};

} // namespace tbn
