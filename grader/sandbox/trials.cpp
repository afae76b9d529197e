// Runs one program thousands of times, each time with other edits switched on. trials.py is its other half.
//
// The program is a shared library, and only a forked child loads it, after giving up the right to fork.
// So none of the student's code ever runs in this process.

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

namespace {

enum Ending { CLEAN = 100, LEAKED, FAILED };
char OUTPUT[] = "grader-output.txt";

char* reached;  // for each site; shared with the parent
long steps_left;

// Each block from the program's `new` has pages of its own, and lies flush with the forbidden page that
// follows or precedes them. So an overrun on that side, or any use after `delete`, ends the trial.
const size_t PAGES = 1 << 15, PAGE = sysconf(_SC_PAGESIZE);
struct Block { char* start; size_t pages; bool array; };
char* heap;
Block* blocks;  // by first page
size_t next_page = 1, live_blocks;
bool guard_before;

void* allocate(size_t size, bool array) {
    size_t pages = size / PAGE + 1;
    char* first = heap + next_page * PAGE;
    if (pages + 1 >= PAGES - next_page || mprotect(first, pages * PAGE, PROT_READ | PROT_WRITE)) _exit(FAILED);
    char* start = guard_before || !size ? first : first + pages * PAGE - size;
    for (size_t i = 0; i < size; ++i) start[i] = 0x55;  // or memory that was never set would pass for 0
    blocks[(start - heap) / PAGE] = {start, pages, array};
    next_page += pages + 1, ++live_blocks;
    return start;
}

void release(void* pointer, bool array) {
    size_t page = ((size_t)pointer - (size_t)heap) / PAGE;
    if (page >= PAGES) return free(pointer);
    Block& block = blocks[page];
    if (block.start != pointer || block.array != array) _exit(FAILED);
    mprotect(heap + page * PAGE, block.pages * PAGE, PROT_NONE);
    block.start = nullptr, --live_blocks;
}

std::string contents(const char* name) {
    std::ostringstream text;
    text << std::ifstream(name).rdbuf();
    return text.str();
}

void finish() {
    fflush(nullptr);
    _exit(live_blocks ? LEAKED : CLEAN);
}

void lock_in(pid_t parent, std::string& filter, rlim_t output_bytes) {
    // Steps are what bounds a trial. These clocks only stop a program that takes none.
    itimerval backstop = {{}, {steps_left / 1000000, 300000}};
    rlimit cpu = {5, 5}, size = {output_bytes, output_bytes}, files = {32, 32};
    sock_fprog rules = {(unsigned short)(filter.size() / sizeof(sock_filter)), (sock_filter*)&filter[0]};
    int nowhere = open("/dev/null", O_RDWR);
    alarm(5);
    if (dup2(nowhere, 1) < 0 || dup2(nowhere, 2) < 0 || setitimer(ITIMER_PROF, &backstop, nullptr) ||
        setrlimit(RLIMIT_CPU, &cpu) || setrlimit(RLIMIT_FSIZE, &size) || setrlimit(RLIMIT_NOFILE, &files) ||
        prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &rules))
        _exit(FAILED);
}

[[noreturn]] void run(const char* library, std::string& input) {
    atexit(finish);  // before the program's own, so it runs after them
    void* loaded = dlopen(library, RTLD_LAZY);
    auto program = loaded ? (int (*)(int, char**, char**))dlsym(loaded, "main") : nullptr;
    if (!program) _exit(FAILED);
    char name[] = "./solver", *arguments[] = {name, &input[0], OUTPUT, nullptr};
    exit(program(3, arguments, environ));
}

void* pages(size_t bytes, int access, int sharing) {
    void* start = mmap(nullptr, bytes, access, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) exit(1);
    return start;
}

}  // namespace

extern "C" {
int grader_variants[1 << 17];  // for each site, the one that is chosen; 0 is the code as written

int grader_at(int site) {
    if (--steps_left < 0) _exit(FAILED);
    if (reached) reached[site] = '1';
    return grader_variants[site];
}

// The linker's --wrap leads the program's `new` and `new[]` here.
void* __wrap__Znwm(size_t size) { return allocate(size, false); }
void* __wrap__Znam(size_t size) { return allocate(size, true); }
}

void operator delete(void* pointer) noexcept { release(pointer, false); }
void operator delete(void* pointer, size_t) noexcept { release(pointer, false); }
void operator delete[](void* pointer) noexcept { release(pointer, true); }
void operator delete[](void* pointer, size_t) noexcept { release(pointer, true); }

// The arguments are the library, the seccomp filter, the plan and the number of sites.
int main(int, char** argv) {
    std::string filter = contents(argv[2]), input;
    std::istringstream plan(contents(argv[3]));
    size_t sites = atol(argv[4]), output_bytes, switches, site;
    if (sites > std::size(grader_variants)) return 1;
    heap = (char*)pages(PAGES * PAGE, PROT_NONE, MAP_PRIVATE);
    blocks = (Block*)pages(PAGES * sizeof(Block), PROT_READ | PROT_WRITE, MAP_PRIVATE);
    char* marks = (char*)pages(sites + 1, PROT_READ | PROT_WRITE, MAP_SHARED);
    bool trace;
    while (plan >> input >> guard_before >> steps_left >> output_bytes >> trace >> switches) {
        std::fill_n(grader_variants, sites, 0);
        while (switches-- && plan >> site) plan >> grader_variants[site];
        reached = trace ? marks : nullptr;
        for (site = 0; trace && site < sites; ++site) marks[site] = '0';
        remove(OUTPUT);
        close(open(OUTPUT, O_WRONLY | O_CREAT, 0644));
        pid_t parent = getpid(), child = fork();
        if (child == 0) lock_in(parent, filter, output_bytes), run(argv[1], input);
        int status;
        if (child < 0 || waitpid(child, &status, 0) < 0) return 1;
        int ending = WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
        std::string output = contents(OUTPUT).substr(0, output_bytes);
        std::cout << (ending == CLEAN ? "clean " : ending == LEAKED ? "leaked " : "failed ") << trace * sites
                  << ' ' << output.size() << '\n';
        std::cout.write(marks, trace * sites) << output << std::flush;
    }
}
