// Preloaded into a program that uses /tmp, which the sandbox keeps it out of. Its own folder stands in.
//
// No header is included: the functions below pass their arguments on without knowing their types.

extern "C" void* dlsym(void*, const char*);

typedef long (*Function)(const char*, const char*, long);

static Function real(const char* name) { return (Function)dlsym((void*)-1L /* RTLD_NEXT */, name); }

// `x` for /tmp/x. It is the tail of the same string, so mkstemp still fills in the caller's template.
static const char* local(const char* path) {
    if (!path || __builtin_strncmp(path, "/tmp/", 5) || !path[5]) return path;
    const char *name = path + 5, *slash = __builtin_strchr(name, '/');
    if (!slash) return name;
    char folder[256] = "";  // a deeper path is the program's own only if the program made that folder
    __builtin_strncat(folder, name, slash - name < 255 ? slash - name : 255);
    return (int)real("access")(folder, 0, 0) ? path : name;
}

#define REDIRECT(name) \
    extern "C" long name(const char* path, const char* a, long b) { return real(#name)(local(path), a, b); }

REDIRECT(fopen) REDIRECT(fopen64) REDIRECT(freopen) REDIRECT(open) REDIRECT(open64) REDIRECT(creat)
REDIRECT(mkstemp) REDIRECT(mkstemp64) REDIRECT(mkstemps) REDIRECT(mkdtemp) REDIRECT(mkdir) REDIRECT(opendir)
REDIRECT(remove) REDIRECT(unlink) REDIRECT(rmdir) REDIRECT(access)
REDIRECT(stat) REDIRECT(stat64) REDIRECT(lstat) REDIRECT(lstat64)

extern "C" long rename(const char* from, const char* to) { return real("rename")(local(from), local(to), 0); }

extern "C" long tmpfile() {
    char name[] = "tmpfileXXXXXX";
    long file = (int)mkstemp(name, 0, 0);
    unlink(name, 0, 0);
    return real("fdopen")((const char*)file, "w+b", 0);
}
extern "C" long tmpfile64() { return tmpfile(); }
