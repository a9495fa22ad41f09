#pragma once

#include <cstdlib>
#include <string>

namespace tbn::test {

/// Links, pipes, resource limits and names with any bytes.
#ifdef _WIN32
inline constexpr bool is_posix = false;
#else
inline constexpr bool is_posix = true;
#endif

#define SKIP_UNLESS_POSIX()                                                                                            \
    if (!::tbn::test::is_posix)                                                                                        \
    GTEST_SKIP() << "needs a POSIX file system"

/// An empty value removes it.
inline int set_variable(const char* name, const std::string& value) {
#ifdef _WIN32
    return _putenv_s(name, value.c_str());
#else
    return value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1);
#endif
}

} // namespace tbn::test
