// Linked into every instrumented build: lets the checker see into the library's strings and streams.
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

// The rest stays ready-made. The linker's --wrap leads here, to check a call's arguments before it is made.
extern "C" void __asan_load1_noabort(void*);
extern "C" void __asan_store1_noabort(void*);
#define WRAP(symbol, checks)                                                   \
    extern "C" void* __real_##symbol(void*, void*, void*);                     \
    extern "C" void* __wrap_##symbol(void* stream, void* target, void* more) { \
        checks;                                                                \
        return __real_##symbol(stream, target, more);                          \
    }
#define CHECK_STREAM(symbol) WRAP(symbol, __asan_load1_noabort(stream))
#define CHECK_TARGET(symbol) WRAP(symbol, __asan_load1_noabort(stream); __asan_store1_noabort(target))

// is_open() and close() of the three file streams
#define CHECK_FILE(kind)                                   \
    CHECK_STREAM(_ZNSt##kind##IcSt11char_traitsIcEE7is_openEv)  \
    CHECK_STREAM(_ZNKSt##kind##IcSt11char_traitsIcEE7is_openEv) \
    CHECK_STREAM(_ZNSt##kind##IcSt11char_traitsIcEE5closeEv)
CHECK_FILE(14basic_ifstream)
CHECK_FILE(14basic_ofstream)
CHECK_FILE(13basic_fstream)
// out << some text, a char, an int and endl; out.put() and out.flush()
CHECK_STREAM(_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc)
CHECK_STREAM(_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_c)
CHECK_STREAM(_ZNSolsEi)
CHECK_STREAM(_ZNSolsEPFRSoS_E)
CHECK_STREAM(_ZNSo3putEc)
CHECK_STREAM(_ZNSo5flushEv)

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
