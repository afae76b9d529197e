// Linked into every instrumented build: the library's string methods and reads, compiled with the checker on.
//
// A program normally calls the ready-made copies in libstdc++.so, in which the checker sees nothing. It would
// miss `names[n].length()` past the end of an array, and `in >> cells[n]` too.

#include <cstddef>

#ifdef __GLIBCXX__

// The library's own checks would stop the program. Here they only leave a record, which becomes advice.
extern "C" void __grader_string_misused(const char* method);
#undef __glibcxx_assert
#define __glibcxx_assert(rule) do { if (!bool(rule)) __grader_string_misused(__func__); } while (false)

#include <istream>
#include <string>

namespace std {
template class basic_string<char>;
template ostream& operator<<(ostream&, const string&);
template istream& getline(istream&, string&);
}  // namespace std

// For the reads, the linker's --wrap leads here, to touch the target before the library fills it.
#define CHECK_TARGET(symbol)                                                   \
    extern "C" void* __real_##symbol(void*, volatile char*, char);             \
    extern "C" void* __wrap_##symbol(void* in, volatile char* target, char end) { \
        *target = *target;                                                     \
        return __real_##symbol(in, target, end);                               \
    }

#if _GLIBCXX_USE_CXX11_ABI
// getline(in, text, end) and in >> text
CHECK_TARGET(_ZSt7getlineIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_S5_T1_EES4_)
CHECK_TARGET(_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__cxx1112basic_stringIS4_S5_T1_EE)
#endif
// in >> a char, in.get(char), and in >> each kind of number
CHECK_TARGET(_ZStrsIcSt11char_traitsIcEERSt13basic_istreamIT_T0_ES6_RS3_)
CHECK_TARGET(_ZNSi3getERc)
CHECK_TARGET(_ZNSirsERi)
CHECK_TARGET(_ZNSirsERs)
CHECK_TARGET(_ZNSirsERb)
CHECK_TARGET(_ZNSirsERt)
CHECK_TARGET(_ZNSirsERj)
CHECK_TARGET(_ZNSirsERl)
CHECK_TARGET(_ZNSirsERm)
CHECK_TARGET(_ZNSirsERx)
CHECK_TARGET(_ZNSirsERf)
CHECK_TARGET(_ZNSirsERd)

#endif
