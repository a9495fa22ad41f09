// Live reload's watcher, on real files.

#include "app/platform/watcher.hpp"
#include "tests/support/files.hpp"

#include <fstream>
#include <semaphore>

namespace tbn::test {
namespace {

using namespace std::chrono_literals;

struct Watching : testing::Test {
    TempFolder folder;
    std::filesystem::path model = folder.write("out/model.obj", "one");
    std::counting_semaphore<> changes{0};
    Watcher start() {
        return {{model}, [this] { changes.release(); }};
    }
};

TEST_F(Watching, GoesOnAfterTheFolderIsDeletedAndMadeAgain) {
    const Watcher watcher = start();
    for (const char* text : {"second", "the third"}) {
        std::filesystem::remove_all(folder / "out");
        EXPECT_FALSE(changes.try_acquire_for(400ms));
        folder.write("out/model.obj", text);
        EXPECT_TRUE(changes.try_acquire_for(30s));
    }
}

TEST_F(Watching, WorksWhereNoWatchCanBeSet) {
    std::filesystem::remove_all(folder / "out");
    const Watcher watcher = start();
    folder.write("out/model.obj", "second");
    EXPECT_TRUE(changes.try_acquire_for(30s));
}

TEST_F(Watching, WaitsUntilTheWriterHasClosedTheFile) {
    const Watcher watcher = start();
    folder.write("out/model.obj", "second");
    ASSERT_TRUE(changes.try_acquire_for(30s));
    std::ofstream writer(model);
    writer << "half" << std::flush;
    EXPECT_FALSE(changes.try_acquire_for(600ms));
    writer.close();
    EXPECT_TRUE(changes.try_acquire_for(30s));
}

} // namespace
} // namespace tbn::test
