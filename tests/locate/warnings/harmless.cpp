// Odd code that is right. None of it is a suspect, even in a program that fails for another reason.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <tuple>
using namespace std;
#define TRACE(text)
enum Cell { OPEN, BLOCKED, VISITED, EXIT };
const bool DEBUG = false;
int grid[4][4], calls;

void fail() { calls = 0; exit(1); }
void complain() { cerr << "cannot happen"; }
char by_switch(int cell) {
    switch (cell) {
        case OPEN: return '_';
        case BLOCKED: return 'X';
    }
}
char by_chain(int cell) {
    if (cell == OPEN) return '_';
    else if (cell == BLOCKED) return 'X';
    complain();
}
char or_fails(int cell) {
    if (cell == OPEN) return '_';
    fail();
}
bool either(int cell) {
    if (cell == 0) return true;
    if (cell != 0) return false;
}
bool both_ways(int n) {
    if (n < 0) return true;
    bool found = both_ways(n - 1);
    if (found) return true;
    else if (!found) return false;
}
int always_there(char mark) {
    for (int i = 0; i < 4; i++)
        if ("_X*E"[i] == mark) return i;
}
bool until_done(int n) {
    bool running = true;
    while (running) {
        if (n-- < 0) return true;
    }
}
int never_called() {}
int next() { return calls--; }
void fill(int& n) { n = 1; }

struct Point { int x, y; };
struct Link { Link* next; };
struct Sum {
    int total;
    Sum() : total() {}
    Sum& operator+(int n) { total += n; return *this; }
};
class Box {
    int height, width, depth, area, unused, read, shared, tied, count = 0, limit = 9, scanned;
    int* cells;
    Point corner;
public:
    Box(int height, int width, int depth, int unused) : height(height), cells(nullptr) {
        this->width = width;
        Box::depth = depth;
        (*this).area = height * width;
        unused = unused;
        cin >> read;
        fill(shared);
        tie(tied, corner.x) = make_pair(1, 2);
        scanf("%d", &scanned);
        int limit = 3;
        int count = limit;
        resize(count);
    }
    void resize(int height) {
        int* cells = new int[height];
        this->cells = cells;
        count++;
    }
    int all() { return height + width + depth + area + read + shared + tied + count + limit + scanned + *cells; }
};

int set_in_time(int n) {
    int a, b, c, d, previous, e, f, g;
    cin >> a;
    fill(b);
    int& alias = c;
    alias = 1;
    if (n) d = 1; else d = 2;
    for (int i = 0; i < n; i++) {
        if (i > 0) calls += previous;
        previous = i;
    }
    e = f = 0;
    memset(&g, 0, sizeof g);
    int h;
    calls += sizeof(h + 1);
    do { h = 1; } while (n-- > 0);
    int k;
    if ((k = next()) > 0) calls += k;
    static int zero;
    int* block;
    block = (int*)malloc(sizeof *block);
    int i;
    for (i = 0; i < n; i++) calls++;
    Point p;
    p.x = 1;
    return a + b + c + d + e + f + g + h + zero + p.x + i + !block;
}

void conditions(int row, int col, double x, Link* link, const char* word) {
    int c;
    bool found;
    while (c = next()) cout << c;
    while (c = word[row++]) cout << c;
    while (c = word[row]) row++;
    while (link = link->next) calls++;
    while (row = row / 10) calls++;
    if (found = row == col) cout << found;
    if ((c = col)) cout << c;
    if ((grid[0][0] = VISITED) && either(row)) cout << row;
    if ((c = 1, row)) cout << c;
    if (x != x || DEBUG) cout << "nan";
    if (row == 1 || true) cout << row;
    if (row == 1 && 0) cout << row;
    if ((row < 0) == (col < 0) || row == col == true) cout << row;
    if (row != 1 && row != 2) cout << row;
    if (next() == 1 && next() == 2) cout << row;
    for (size_t i = 3; i >= 0; i--) if (!i) break;
    cout << *("_X*E" + row) << (", " + 2 * !col) << string("Layer ") + "1" << char('0' + row);
    cout << (" " + (col == 0)) << ("    " + col) << "Layer " + to_string(row) + "\n" << '\n' << ' ' << '/';
    string name = "a";
    cout << "Layer " + name;
    Sum sum;
    sum + 1;
    assert(row == col);
}

int flow(int row) {
    if (DEBUG) TRACE("row");
    {
        int scoped = row;
        calls += scoped;
    }
    if (row < 0); else calls++;
    while (cin.get() != '\n');
        calls++;
    int i;
    for (i = 0; grid[0][i]; i++);
    calls += i;
    if (scanf("%d", &i));
    string pad;
    switch (row) {
        case 0:
        case 1: pad += " ";
        case 2: pad += " ";
        case 3: pad += " ";
        case 4: pad += " ";
    }
    switch (row) {
        case 0: i = 1;
        case 1: i = i + 1; break;
        case 2: cout << "a"; [[fallthrough]];
        case 3: cout << "b";  // falls through
        case 4: cout << "c"; break;
        case 5: cerr << "odd";
        default: cout << "d"; return 1; break;
    }
    switch (row) {
        case 3: calls += 31;
        case 2: calls += 28;
        case 1: calls += 30;
        case 0: calls += 0;
    }
    return 0;
    system("pause");
}

int main(int n, char** words) {
    conditions(n, n, n, nullptr, words[0]);
    cout << by_switch(n) << by_chain(n) << or_fails(n) << both_ways(n) << always_there('_') << until_done(n);
    return Box(1, 1, 1, 1).all() + set_in_time(n) + flow(n);
}
