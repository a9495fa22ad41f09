// The `check` command: many models at once, reported in a stable order.

#include "app/cli/commands.hpp"
#include "app/cli/folder_report.hpp"
#include "app/cli/portraits.hpp"
#include "app/document/report.hpp"
#include "app/platform/folders.hpp"
#include "app/progress.hpp"
#include "meshproc/error.hpp"
#include "meshproc/io/find_file.hpp"
#include "meshproc/io/formats.hpp"
#include "meshproc/parallel.hpp"
#include "meshproc/text.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <mutex>
#include <ostream>

namespace tbn {
namespace {

namespace fs = std::filesystem;

bool can_list(const fs::path& folder) {
    std::error_code error;
    const fs::directory_iterator first(folder, error);
    return !error;
}

/// Models in formats that cannot be read are among them, so that each is reported. A modelling program's own files go
/// to `projects`: no engine reads them either, and their exports are what counts.
std::vector<fs::path> models_named(const std::vector<std::string>& arguments, std::vector<fs::path>& projects) {
    std::vector<fs::path> models;
    for (const std::string& argument : arguments) {
        if (!is_folder(argument)) {
            models.emplace_back(argument);
            continue;
        }
        const auto before = std::ssize(models);
        const auto is_model = [&](const fs::path& file) {
            const FileKind kind = kind_of_file(file);
            if (kind == FileKind::project)
                projects.push_back(file);
            return kind == FileKind::model || kind == FileKind::unreadable_model;
        };
        for (auto entry = fs::recursive_directory_iterator(argument); entry != fs::end(entry); ++entry) {
            if (utf8(entry->path().filename()).starts_with('.'))
                entry.disable_recursion_pending();
            else if (is_folder(entry->path()) ? !can_list(entry->path()) : is_model(entry->path())) {
                models.push_back(entry->path()); // A locked folder is reported in its turn, as a bad file is.
                entry.disable_recursion_pending();
            }
        }
        if (std::ssize(models) == before)
            throw Error(argument, fmt::format("the folder holds no {} model", model_extensions(false)),
                        projects.empty() ? "" : "Export one from " + printable(utf8(projects.back().filename())));
        std::sort(models.begin() + before, models.end());
    }
    return models;
}

struct Outcome {
    std::string text{};
    std::string error{};
    Severity worst = Severity::note;
    Timings timings{};
    std::vector<fs::path> inputs{};
    CheckedModel summary{};
};

/// From the folder that was named, or with no folder at all.
std::string name_within(const fs::path& model, const std::vector<std::string>& arguments) {
    for (const std::string& argument : arguments)
        if (const fs::path inside = model.lexically_relative(argument);
            !inside.empty() && *inside.begin() != ".." && inside != ".")
            return utf8(inside);
    return utf8(model.filename());
}

/// The model's own folder is all that a message can name.
std::string without_folder(std::string message, const fs::path& model) {
    const std::string folder = printable(utf8(model.parent_path() / ""));
    for (std::size_t at = 0; !folder.empty() && (at = message.find(folder, at)) != std::string::npos;)
        message.erase(at, folder.size());
    return message;
}

Outcome check_one(const Request& request, Start start, const std::shared_ptr<FileFinder>& finder, Portraits* portraits,
                  const Task& task) {
    const std::string name = name_within(start.model, request.models);
    try {
        if (is_folder(start.model))
            throw Error(utf8(start.model), "the folder cannot be read");
        const std::unique_ptr<Document> document =
            open_document(start, portraits != nullptr ? Purpose::draw : Purpose::check, task, finder);
        check_names(start.settings, document->model());
        Report report = make_report(*document, start.settings, task);
        std::vector<Finding>& findings = report.diagnosis.findings;
        const std::size_t ignored = std::erase_if(
            findings, [&](const Finding& finding) { return std::ranges::count(request.ignore, finding.id) > 0; });
        for (MapVerdict& map : report.diagnosis.maps)
            map.seams = {}; // Only the window draws them, and a folder's would fill the memory.
        return {.text = request.json ? as_json(report) : as_text(report, ignored),
                .worst = findings.empty() ? Severity::note : findings[0].severity,
                .timings = document->analyzer.timings,
                .inputs = protected_files(document->model(), start.settings),
                .summary = {name, "", report.triangles, report.diagnosis,
                            portraits != nullptr ? portraits->draw(*document, start.settings, report.diagnosis, task)
                                                 : ""}};
    } catch (const std::exception& error) {
        const std::string file = utf8(start.model);
        const std::string message =
            dynamic_cast<const Error*>(&error) != nullptr ? error.what() : Error(file, error.what()).what();
        return {.text = request.json ? error_as_json(file, message) : "",
                .error = message,
                .summary = {name, without_folder(message, start.model)}};
    }
}

/// Runs `work(i)` for each file on a few threads, and `deliver` on its result in order. Large files run alone, so that
/// the memory in use is that of the largest file or of a few small ones.
void for_each_file(std::span<const fs::path> files, const std::function<Outcome(std::size_t)>& work,
                   const std::function<void(const Outcome&)>& deliver) {
    constexpr std::uintmax_t budget = 64 << 20;
    constexpr std::size_t most_waiting = 256;
    std::mutex mutex;
    std::condition_variable changed;
    std::map<std::size_t, Outcome> waiting;
    std::size_t started = 0, delivered = 0;
    std::uintmax_t in_use = 0;
    const auto cost = [&](std::size_t i) {
        std::error_code reported_later;
        const fs::path buffer = fs::path(files[i]).replace_extension(".bin");
        const fs::path& bulk = is_file(buffer) ? buffer : files[i];
        return std::clamp<std::uintmax_t>(fs::file_size(bulk, reported_later), budget / 8, budget);
    };
    const auto run = [&] {
        std::unique_lock lock(mutex);
        while (true) {
            changed.wait(lock, [&] {
                return started == files.size() || (in_use + cost(started) <= budget && waiting.size() < most_waiting);
            });
            if (started == files.size())
                return;
            const std::size_t mine = started++;
            const std::uintmax_t share = cost(mine);
            in_use += share;
            lock.unlock();
            Outcome outcome = work(mine);
            lock.lock();
            in_use -= share;
            waiting.emplace(mine, std::move(outcome));
            for (; waiting.contains(delivered); ++delivered)
                deliver(waiting.extract(delivered).mapped());
            changed.notify_all();
        }
    };
    std::vector<std::jthread> threads;
    while (threads.size() + 1 < std::min<std::size_t>({thread_count(), files.size(), 8}))
        threads.emplace_back(run);
    run();
}

} // namespace

int run_check(const Request& request, const Console& console) {
    const Start first = start_of(request);
    std::vector<fs::path> projects;
    const std::vector<fs::path> models =
        request.models.empty() ? std::vector{first.model} : models_named(request.models, projects);
    const auto finder = std::make_shared<FileFinder>();
    for (const std::string& sentence : first.remarks)
        console.remark(sentence);
    check_timings_writable(request, models);
    const std::unique_ptr<Portraits> portraits = request.html.empty() ? nullptr : std::make_unique<Portraits>();
    if (portraits) {
        require_extension(request.html, ".html");
        check_writable(request.html, {request.force, models, {request.timings}});
    }
    ProgressLine line(console.shows_progress ? &console.err : nullptr);
    const Task whole = line.progress.task();
    whole.begin("Checking");

    std::array<std::size_t, 3> by_worst{};
    std::size_t done = 0, unreadable = 0;
    Timings timings;
    std::vector<fs::path> inputs;
    std::vector<CheckedModel> checked;
    const bool has_table = console.is_read_live && !request.json && models.size() > 1;
    const auto work = [&](std::size_t i) {
        return check_one(request, {models[i], first.settings, first.reopened}, finder, portraits.get(),
                         models.size() == 1 ? whole : Task{});
    };
    for_each_file(models, work, [&](const Outcome& outcome) {
        if (console.shows_progress)
            console.err << "\r\33[K";
        console.out << (done > 0 && !request.json && !outcome.text.empty() ? "\n" : "") << outcome.text << std::flush;
        if (!outcome.error.empty())
            console.remark(outcome.error);
        ++(outcome.error.empty() ? by_worst[static_cast<std::size_t>(outcome.worst)] : unreadable);
        for (const auto& [stage, milliseconds] : outcome.timings)
            timings[stage] += milliseconds;
        if (portraits || has_table)
            checked.push_back(outcome.summary);
        if (!request.timings.empty() || portraits)
            inputs.insert(inputs.end(), outcome.inputs.begin(), outcome.inputs.end());
        whole.advance(++done, models.size());
    });
    std::ranges::sort(projects);
    for (const fs::path& project : projects)
        console.remark(Error(utf8(project), "it was not checked, because a modelling program's own file cannot be read",
                             "Check its export")
                           .what());
    sort_worst_first(checked);
    if (has_table)
        console.out << as_table(checked);
    if (portraits) {
        const fs::path named =
            fs::absolute(request.models.empty() ? first.model : fs::path(request.models[0]) / ".").lexically_normal();
        const std::string title = request.models.size() > 1
                                      ? several(models.size(), "model")
                                      : utf8((named.has_filename() ? named : named.parent_path()).filename());
        write_file(request.html,
                   as_html(checked, title,
                           first.settings.a.engine == Engine::none
                               ? "No engine was chosen"
                               : "The engine is " + label_of("engine", name_of(first.settings.a.engine))),
                   {request.force, inputs});
        if (std::ranges::any_of(checked, [](const CheckedModel& it) { return it.error.empty() && it.picture.empty(); }))
            console.remark("OpenGL could not draw here, so the page lacks pictures.");
    }
    const auto [errors, warnings, clean] = by_worst;
    if (models.size() > 1 && !request.json)
        console.out << fmt::format("\n{} models: {} with errors, {} with warnings only, {} clean, {} unreadable\n",
                                   models.size(), errors, warnings, clean, unreadable);
    write_timings(request, timings, std::move(inputs));
    if (!console.out.flush())
        throw Error("", "The report could not be written");
    const bool fails = (request.fail_on != "never" && errors > 0) || (request.fail_on == "warning" && warnings > 0);
    return unreadable > 0 ? 2 : fails ? 1 : 0;
}

} // namespace tbn
