#include <fstream>
#include <iostream>
#include <sstream>
#include "MazeInterface.h"

enum Spot { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };

class Cube : public MazeInterface {
    int tall, wide, deep;
    int*** spots;

    static const char* show(int spot) {
        if (spot == BLOCKED) return " X";
        if (spot == OPEN) return " _";
        if (spot == EXIT) return " E";
        if (spot == VISITED) return " *";
        if (spot == UP) return " U";
        if (spot == DOWN) return " D";
        if (spot == LEFT) return " L";
        if (spot == RIGHT) return " R";
        return spot == IN ? " I" : " O";
    }

    bool go(int a, int b, int c) {
        if (a >= tall || b >= wide || c >= deep) { return false; }
        else if (a < 0 || b < 0 || c < 0) { return false; }
        else if (!(spots[a][b][c] == OPEN)) { return false; }
        else if (c + 1 == deep && b + 1 == wide && a + 1 == tall) { setValue(a, b, c, EXIT); return true; }
        setValue(a, b, c, LEFT);
        if (go(a, b - 1, c)) { return true; }
        setValue(a, b, c, RIGHT);
        if (go(a, b + 1, c)) { return true; }
        setValue(a, b, c, UP);
        if (go(a - 1, b, c)) { return true; }
        setValue(a, b, c, DOWN);
        if (go(a + 1, b, c)) { return true; }
        setValue(a, b, c, OUT);
        if (go(a, b, c - 1)) { return true; }
        setValue(a, b, c, IN);
        if (go(a, b, c + 1)) { return true; }
        setValue(a, b, c, VISITED);
        return false;
    }

  public:
    friend std::ostream& operator<<(std::ostream& to, const Cube& cube) { to << cube.toString(); return to; }
    std::string toString() const {
        std::stringstream buffer;
        for (int c = 0; c < deep; c++) {
            buffer << "Layer " << (1 + c) << "\n";
            for (int a = 0; a < tall; a++) {
                for (int b = 0; b < wide; b++) buffer << show(spots[a][b][c]);
                buffer << "\n";
            }
        }
        return buffer.str();
    }
    bool find_maze_path() { return go(0, 0, 0); }
    void setValue(int a, int b, int c, int spot) { spots[a][b][c] = spot; }
    Cube(int t, int w, int d) : tall(t), wide(w), deep(d), spots(new int**[t]) {
        for (int a = 0; a < t; a++) {
            spots[a] = new int*[w];
            for (int b = 0; b < w; b++) { spots[a][b] = new int[d]; }
        }
    }
    ~Cube() {
        for (int a = 0; a < tall; a++) {
            for (int b = 0; b < wide; b++) { delete[] spots[a][b]; }
            delete[] spots[a];
        }
        delete[] spots;
    }
};

int main(int argc, char* argv[]) {
    if (argc < 3) { std::cerr << "Too few arguments"; return 1; }
    std::ofstream result(argv[2]);
    std::ifstream source(argv[1]);
    if (!source || !result) { std::cerr << "Cannot open"; return 2; }
    int t, w, d, next;
    source >> t;
    source >> w;
    source >> d;
    Cube cube(t, w, d);
    for (int c = 0; c < d; c++) {
        for (int a = 0; a < t; a++) {
            for (int b = 0; b < w; b++) { source >> next; cube.setValue(a, b, c, next); }
        }
    }
    result << "Solve Maze:\n" << cube << "\n";
    bool ok = cube.find_maze_path();
    if (!ok) { result << "No Solution Exists!"; }
    else { result << "Solution:\n" << cube; }
}
