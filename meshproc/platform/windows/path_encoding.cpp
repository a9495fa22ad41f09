// GCC 12.2 writes a std::filesystem::path to text as UTF-8, but reads one from text as Latin-1 (GCC bug 95048). The
// linker puts this function in the place of the std::codecvt<wchar_t, char>::do_in that it uses for that.

#include <locale>

#include <windows.h>

extern "C" std::codecvt_base::result
__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(const void*, std::mbstate_t&, const char* from,
                                                       const char* from_end, const char*& from_next, wchar_t* to,
                                                       wchar_t* to_end, wchar_t*& to_next) {
    const int count =
        MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to, static_cast<int>(to_end - to));
    from_next = count > 0 ? from_end : from;
    to_next = to + count;
    return from_next == from_end ? std::codecvt_base::ok : std::codecvt_base::partial;
}
