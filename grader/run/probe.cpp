// Linked into every instrumented build. It sets AddressSanitizer up and lists the blocks never freed.
//
// LeakSanitizer is not used: it needs ptrace, and it forgives blocks that are still pointed at.
// Records go to a descriptor that the program can neither close nor replace; run/memory.py reads them.

#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

extern "C" {
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*, size_t),
                                              void (*)(const volatile void*));
void __sanitizer_set_report_fd(void*);
void __sanitizer_set_death_callback(void (*)());
size_t __asan_get_alloc_stack(void*, void**, size_t, int*);
}

namespace {

const int REPORT = 31;  // sandbox/syscalls.py
const size_t FRAMES = 12, MAX_SITES = 200;

struct Block { uintptr_t address; size_t size; };  // address 0: never used; 1: freed
struct Site { void* frames[FRAMES]; size_t blocks, bytes; bool own; };

char token[33];  // its first character says whether fresh memory is dirtied
Block* blocks;
size_t capacity, used, live;
bool locked, finished;
Site sites[MAX_SITES];

struct Lock {
    Lock() { while (__atomic_test_and_set(&locked, __ATOMIC_ACQUIRE)) {} }
    ~Lock() { __atomic_clear(&locked, __ATOMIC_RELEASE); }
};

void say(const char* text) { syscall(SYS_write, REPORT, text, strlen(text)); }

Block* slot(uintptr_t address) {
    size_t index = (address * 0x9E3779B97F4A7C15ull >> 32) & (capacity - 1);
    while (blocks[index].address && blocks[index].address != address) index = (index + 1) & (capacity - 1);
    return blocks + index;
}

void rehash() {
    Block* old = blocks;
    size_t old_capacity = capacity;
    for (capacity = 1024; capacity < 4 * live;) capacity *= 2;
    blocks = (Block*)mmap(0, capacity * sizeof(Block), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    for (size_t i = 0; i < old_capacity; ++i)
        if (old[i].address > 1) *slot(old[i].address) = old[i];
    if (old) munmap(old, old_capacity * sizeof(Block));
    used = live;
}

void on_allocate(const volatile void* address, size_t size) {
    // calloc clears its block after this; a large block comes clean from the kernel in any build.
    if (token[0] == 'D' && size < 65536) memset((void*)address, 0xbe, size);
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

bool in_program(void* code) {
    Dl_info there, here;
    return dladdr(code, &there) && dladdr((void*)&in_program, &here) && there.dli_fbase == here.dli_fbase;
}

size_t group_by_site() {
    size_t count = 0;
    for (size_t i = 0; i < capacity; ++i) {
        if (blocks[i].address <= 1) continue;
        Site site = {};
        int thread;
        __asan_get_alloc_stack((void*)blocks[i].address, site.frames, FRAMES, &thread);
        size_t known = 0;
        while (known < count && memcmp(sites[known].frames, site.frames, sizeof site.frames)) ++known;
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

void finish(const char* how) {
    if (__atomic_test_and_set(&finished, __ATOMIC_SEQ_CST)) return;
    char line[512];
    for (size_t i = 0, count = group_by_site(); i < count; ++i) {
        if (!sites[i].own) continue;
        int length = snprintf(line, sizeof line, "\nleak %zu %zu", sites[i].blocks, sites[i].bytes);
        for (size_t frame = 1; frame < FRAMES && sites[i].frames[frame]; ++frame)
            length += snprintf(line + length, sizeof line - length, " %p", sites[i].frames[frame]);
        say(line);
    }
    snprintf(line, sizeof line, "\n%s %s\n", how, token);
    say(line);
}

void on_death() { finish("died"); }

__attribute__((constructor(101))) void start() {
    if (read(0, token, sizeof token - 1) <= 0) return;
    __sanitizer_set_report_fd((void*)(intptr_t)REPORT);
    __sanitizer_set_death_callback(on_death);
    if (__sanitizer_install_malloc_and_free_hooks(on_allocate, on_free)) say("started\n");
}

// Runs last before main, whose frame then lies in memory with known contents.
__attribute__((constructor)) void prepare_stack() {
    char below[8192];
    memset(below, token[0] == 'D' ? 0xbe : 0, sizeof below);
    asm volatile("" : : "r"(below) : "memory");
}

// Runs after the program's own static destructors.
__attribute__((destructor(101))) void stop() { finish("ended"); }

}  // namespace

extern "C" {

const char* __asan_default_options() {
    return "halt_on_error=0:detect_leaks=0:symbolize=0:print_legend=0:print_summary=0:color=never"
           ":alloc_dealloc_mismatch=1:new_delete_type_mismatch=0:detect_stack_use_after_return=0"
           ":detect_odr_violation=0:handle_abort=1:handle_sigill=1:handle_sigtrap=1:redzone=64"
           ":max_malloc_fill_size=0:malloc_context_size=12:quarantine_size_mb=64:allocator_may_return_null=1";
}

// The ways out that skip destructors must not skip the report.
void _exit(int status) {
    finish("ended");
    for (;;) syscall(SYS_exit_group, status);
}
void _Exit(int status) { _exit(status); }
void quick_exit(int status) { _exit(status); }

#ifndef __clang__  // whose runtime has this handler, and writes the same words
struct BoundsCheck { const char* file; uint32_t line, column; };

void __ubsan_handle_out_of_bounds(BoundsCheck* check, uintptr_t) {
    if (check->column == ~0u) return;
    check->column = ~0u;
    char line[512];
    snprintf(line, sizeof line, "\n%.400s:%u:0: runtime error: index out of bounds\n", check->file, check->line);
    say(line);
}
#endif
}
