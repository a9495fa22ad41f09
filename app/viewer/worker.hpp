#pragma once

#include "app/progress.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

namespace tbn {

/// Carries calls from any thread to the main one.
class Inbox {
public:
    /// `wake` interrupts the main thread's wait for events.
    explicit Inbox(std::function<void()> wake) : wake_(std::move(wake)) {}

    /// The call is dropped if `stop` is requested before it is delivered, so a late result never shows.
    void send(std::function<void()> call, std::stop_token stop = {});
    void deliver();
    bool empty() const;

private:
    std::function<void()> wake_;
    mutable std::mutex mutex_;
    std::vector<std::pair<std::function<void()>, std::stop_token>> calls_;
};

/// A thread that runs jobs in order. Call its methods from the main thread.
class Worker {
public:
    /// A job owns its inputs, and sends its results to the inbox with its task's stop token.
    using Job = std::function<void(const Task&)>;
    using OnError = std::function<void(const std::string& message)>;

    /// `last_job` runs on the thread just before it ends.
    explicit Worker(Inbox& inbox, std::function<void()> last_job = {});
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// `on_error` runs on the main thread if the job throws.
    void enqueue(Job job, OnError on_error);
    /// The newest request wins: cancels all others first.
    void replace(Job job, OnError on_error);
    /// Does not wait.
    void cancel();
    bool busy() const;

    Progress progress;

private:
    struct Entry {
        Job job;
        OnError on_error;
        std::stop_token stop;
    };
    void run(const std::stop_token& quit);

    Inbox& inbox_;
    std::stop_source stop_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Entry> queue_;
    std::stop_token running_; ///< Has no source between jobs.
    std::jthread thread_;
};

} // namespace tbn
