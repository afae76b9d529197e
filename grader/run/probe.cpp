// Linked into every instrumented build. It sets AddressSanitizer up and lists the blocks never freed.
//
// LeakSanitizer is not used: it needs ptrace, and it forgives blocks that are still pointed at.
// Records go to a descriptor that the program can neither close nor replace; run/memory.py reads them.
//
// A student may call a global `read` or `mmap`, and the linker would then hand us that. So this file
// includes no library, and uses only outside names that begin with two underscores.

#include <stddef.h>
#include <stdint.h>

extern "C" {
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t),
                                              void (*)(const volatile void*));
void __sanitizer_set_report_fd(void*);
void __sanitizer_set_death_callback(void (*)());
void __sanitizer_print_stack_trace();
size_t __asan_get_alloc_stack(void*, void**, size_t, int*);
long __read(int, void*, size_t);
long __write(int, const void*, size_t);
void* __libc_calloc(size_t, size_t);
void __libc_free(void*);
void __real__exit(int);
int __cxa_at_quick_exit(void (*)(), void*);
extern char __executable_start, _end;
}

namespace {

const int REPORT = 31;  // sandbox/syscalls.py
const size_t FRAMES = 12, MAX_SITES = 200;

struct Block { uintptr_t address; size_t size; };  // address 0: never used; 1: freed
struct Site { void* frames[FRAMES]; size_t blocks, bytes; bool own; };

char token[33];
Block* blocks;
size_t capacity, used, live;
bool locked, finished;
Site sites[MAX_SITES];

struct Lock {
    Lock() { while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) {} }
    ~Lock() { __atomic_clear(&locked, __ATOMIC_RELEASE); }
};

void say(const char* text) {
    size_t length = 0;
    while (text[length]) ++length;
    __write(REPORT, text, length);
}

void say(const char* before, uintptr_t number, unsigned base = 10) {
    char digits[24], *first = digits + sizeof digits - 1;
    *first = 0;
    do *--first = "0123456789abcdef"[number % base]; while (number /= base);
    say(before), say(first);
}

Block* slot(uintptr_t address) {
    size_t index = (address * 0x9E3779B97F4A7C15ull >> 32) & (capacity - 1);
    while (blocks[index].address && blocks[index].address != address) index = (index + 1) & (capacity - 1);
    return blocks + index;
}

void rehash() {
    Block* old = blocks;
    size_t old_capacity = capacity;
    for (capacity = 1024; capacity < 4 * live;) capacity *= 2;
    blocks = (Block*)__libc_calloc(capacity, sizeof(Block));
    for (size_t i = 0; i < old_capacity; ++i)
        if (old[i].address > 1) *slot(old[i].address) = old[i];
    __libc_free(old);
    used = live;
}

void on_allocate(const volatile void* address, size_t size) {
    Lock lock;
    if (2 * ++used > capacity) rehash();
    *slot((uintptr_t)address) = Block{(uintptr_t)address, size};
    ++live;
}

void on_free(const volatile void* address) {
    Lock lock;
    Block* block = capacity ? slot((uintptr_t)address) : 0;
    if (block && block->address) block->address = 1, --live;
}

bool in_program(void* code) { return &__executable_start <= code && code < &_end; }

bool same_place(const Site& one, const Site& other) {
    for (size_t frame = 0; frame < FRAMES; ++frame)
        if (one.frames[frame] != other.frames[frame]) return false;
    return true;
}

size_t group_by_site() {
    size_t count = 0;
    for (size_t i = 0; i < capacity; ++i) {
        if (blocks[i].address <= 1) continue;
        Site site = {};
        int thread;
        __asan_get_alloc_stack((void*)blocks[i].address, site.frames, FRAMES, &thread);
        size_t known = 0;
        while (known < count && !same_place(sites[known], site)) ++known;
        if (known == count) {
            site.own = in_program(site.frames[1]);  // frame 0 is new or malloc itself
            if (count >= (site.own ? MAX_SITES : MAX_SITES / 2)) continue;
            sites[count++] = site;
        }
        sites[known].blocks += 1;
        sites[known].bytes += blocks[i].size;
    }
    return count;
}

// Returns whether anything has leaked.
bool finish(const char* how) {
    if (__atomic_test_and_set(&finished, __ATOMIC_SEQ_CST)) return false;
    bool leaked = false;
    for (size_t i = 0, count = group_by_site(); i < count; ++i) {
        if (!sites[i].own) continue;
        leaked = true;
        say("\nleak ", sites[i].blocks), say(" ", sites[i].bytes);
        for (size_t frame = 1; frame < FRAMES && sites[i].frames[frame]; ++frame)
            say(" 0x", (uintptr_t)sites[i].frames[frame], 16);
    }
    say("\n"), say(how), say(" "), say(token), say("\n");
    return leaked;
}

void on_death() { finish("died"); }

// Runs after the program's own static destructors. The stack shows whether an exit() skipped the local ones.
__attribute__((destructor(101))) void stop() {
    if (finish("ended")) say("left from\n"), __sanitizer_print_stack_trace();
}

__attribute__((constructor(101))) void start() {
    if (__read(0, token, sizeof token - 1) <= 0) return;
    __sanitizer_set_report_fd((void*)(intptr_t)REPORT);
    __sanitizer_set_death_callback(on_death);
    __cxa_at_quick_exit(stop, 0);
    if (__sanitizer_install_malloc_and_free_hooks(on_allocate, on_free)) say("started\n");
    say("stack 0x", (uintptr_t)__builtin_frame_address(0), 16), say("\n");
}

}  // namespace

extern "C" {

const char* __asan_default_options() {
    return "halt_on_error=0:detect_leaks=0:symbolize=0:print_legend=0:print_summary=0:color=never"
           ":alloc_dealloc_mismatch=1:new_delete_type_mismatch=0:detect_stack_use_after_return=0"
           ":detect_odr_violation=0:handle_abort=1:handle_sigill=1:handle_sigtrap=1:redzone=64"
           ":max_malloc_fill_size=0:malloc_context_size=12:quarantine_size_mb=64:allocator_may_return_null=1"
           ":verify_asan_link_order=0";
}

// The ways out that skip destructors must not skip the report. The linker's --wrap leads here.
void __wrap__exit(int status) { stop(), __real__exit(status); }
void __wrap__Exit(int status) { __wrap__exit(status); }

// library.cpp calls this where a string method is used against its rules.
void __grader_string_misused(const char* method) {
    static int times;
    if (++times > 8) return;
    say("\nmisused "), say(method), say("\n");
    __sanitizer_print_stack_trace();
}

#ifndef __clang__  // whose runtime has this handler, and writes the same words
struct TypeName { uint16_t kind, info; char name[1]; };  // info: twice log2 of the bits, plus 1 if signed
struct BoundsCheck { const char* file; uint32_t line, column; TypeName *array, *index; };

void __ubsan_handle_out_of_bounds(BoundsCheck* check, uintptr_t index) {
    if (check->column == ~0u) return;
    check->column = ~0u;
    int spare = 8 * sizeof index - (1 << check->index->info / 2);
    if (check->index->info % 2 && spare > 0) index = (intptr_t)(index << spare) >> spare;
    bool negative = (intptr_t)index < 0;
    say("\n"), say(check->file), say(":", check->line), say(":0: runtime error: index ");
    say(negative ? "-" : "", negative ? -index : index);
    say(" out of bounds for type "), say(check->array->name), say("\n");
}
#endif
}
