// Each marked line is a suspect: ALWAYS, only in a program that FAILS, or only in one that PASSES.
// The word after the mark is in the message.
#include <iostream>
#include <string>
using namespace std;
enum Cell { OPEN, BLOCKED, VISITED, EXIT };
int grid[4][4];

bool search(int row) {
    if (row > 3) return false;
    grid[row][0] = VISITED;
    if (search(row + 1)) return true;
    grid[row][0] = OPEN;
}  // ALWAYS reach
bool tries(int row) {
    if (row > 3) return false;
    if (tries(row + 1)) return true;
    else if (tries(row + 2)) return true;
}  // ALWAYS reach
bool start() {
    search(0);  // ALWAYS thrown
}
bool any(int n) {
    for (int i = 0; i < n; i++)
        if (grid[i][0]) return true;
}  // ALWAYS reach
int forgets(int& n) {
    n++;
}  // PASSES reach
string text() {
    cout << "maze";
}  // ALWAYS reach

int unset(int n) {
    int count;  // ALWAYS garbage
    for (int i = 0; i < n; i++) count++;
    int total;  // ALWAYS garbage
    for (int i = 0; i < n; i++) total = total + i;
    for (int j; j < n; j++) grid[0][0]++;  // ALWAYS garbage
    bool found;  // FAILS some
    if (n > 2) found = true;
    int size;  // ALWAYS garbage
    int* cells = new int[size];
    cin >> size;
    bool done = false;
    if (n) {
        bool done = true;  // FAILS second
    }
    return found && done && cells ? count : total;
}

class Hidden {
    int* cells = nullptr;
    int height, width, layers, depth;
public:
    Hidden(int h, int width, int l,
           int depth) {  // ALWAYS parameter
        int height = h;  // ALWAYS local
        width = width;  // ALWAYS parameter
        l = layers;  // FAILS never
        int* cells = new int[height * depth];  // ALWAYS local
    }
    int last() { return cells[height * width * layers * depth]; }
};

void conditions(int row, int col, int layers, char mark) {
    if (grid[row][col] = BLOCKED) cout << "X";  // ALWAYS changes
    if (row == 1 && (col = layers - 1)) cout << "E";  // FAILS changes
    if (row = layers - 1 && col == 2) cout << "E";  // FAILS changes
    grid[row][col] == VISITED;  // ALWAYS compares
    for (int i = 0; i < 3; i + 1) break;  // ALWAYS computes
    if (mark == 'L' || 'R') cout << mark;  // ALWAYS alone
    if (grid[0][0] == OPEN || EXIT) cout << mark;  // ALWAYS alone
    if (0 <= row < layers) cout << row;  // ALWAYS answer
    if (row != OPEN || row != EXIT) cout << row;  // FAILS always
    if (row < 0 || col < 0 || row < 0) cout << row;  // FAILS twice
    if (row == row) cout << row;  // FAILS itself
    for (unsigned i = 3; i >= 0; i--) cout << i;  // FAILS unsigned
    cout << "Layer " + (row + 1);  // ALWAYS join
    cout << " " + mark;  // FAILS join
    cout << ' ' + mark;  // FAILS codes
    cout << ' X';  // ALWAYS two
    cout << '/n';  // ALWAYS two
}

int flow(int row, int value) {
    if (row < 0);  // ALWAYS ends
    {
        cout << "outside";
    }
    if (row > 3);  // ALWAYS ends
        cout << "outside";
    int i = 0;
    for (i = 0; i < 3; i++);  // FAILS ends
        cout << i;
    char mark = ' ';
    switch (value) {
        case OPEN: mark = '_';  // ALWAYS overwrites
        case BLOCKED: mark = 'X'; break;
    }
    switch (value) {
        case OPEN: cout << " _"; break;
        case BLOCKED: cout << " X";  // FAILS also
        case EXIT: cout << " E"; break;
        default: cout << " *"; break;
    }
    if (row) {
        return 0;  // FAILS never
        grid[row][0] = VISITED;
    }
    return mark;
}

int main(int n, char**) {
    forgets(n);
    text();
    conditions(n, n, n, 'L');
    return start() + tries(n) + any(n) + unset(n) + Hidden(1, 1, 1, 1).last() + flow(n, n);
}
