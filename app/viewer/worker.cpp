#include "app/viewer/worker.hpp"

#include <utility>

namespace tbn {

void Inbox::send(std::function<void()> call, std::stop_token stop) {
    {
        const std::scoped_lock lock(mutex_);
        calls_.emplace_back(std::move(call), std::move(stop));
    }
    wake_();
}

void Inbox::deliver() {
    std::unique_lock lock(mutex_);
    const auto calls = std::exchange(calls_, {});
    lock.unlock();
    for (const auto& [call, stop] : calls)
        if (!stop.stop_requested())
            call();
}

bool Inbox::empty() const {
    const std::scoped_lock lock(mutex_);
    return calls_.empty();
}

Worker::Worker(Inbox& inbox, std::function<void()> last_job) : inbox_(inbox) {
    thread_ = std::jthread([this, last_job = std::move(last_job)](const std::stop_token& quit) {
        run(quit);
        if (last_job)
            last_job();
    });
}

Worker::~Worker() {
    cancel();
}

void Worker::enqueue(Job job, OnError on_error) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back({std::move(job), std::move(on_error), stop_.get_token()});
    changed_.notify_one();
}

void Worker::replace(Job job, OnError on_error) {
    cancel();
    enqueue(std::move(job), std::move(on_error));
}

void Worker::cancel() {
    const std::scoped_lock lock(mutex_);
    std::exchange(stop_, {}).request_stop();
    queue_.clear();
}

bool Worker::busy() const {
    const std::scoped_lock lock(mutex_);
    return !queue_.empty() || (running_.stop_possible() && !running_.stop_requested());
}

void Worker::run(const std::stop_token& quit) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, quit, [&] { return !queue_.empty(); })) {
        {
            const Entry entry = std::move(queue_.front());
            queue_.pop_front();
            running_ = entry.stop;
            lock.unlock();
            const auto fail = [&](const std::string& message) {
                inbox_.send([on_error = entry.on_error, message] { on_error(message); }, entry.stop);
            };
            try {
                entry.job(progress.task(entry.stop));
            } catch (const std::bad_alloc&) {
                fail("There is not enough memory.");
            } catch (const std::exception& error) { // That of a cancelled job is dropped with its other results.
                fail(error.what());
            }
        }
        lock.lock();
        running_ = {};
        lock.unlock();
        inbox_.send([] {}); // So that the window sees that the work is done.
        lock.lock();
    }
}

} // namespace tbn
