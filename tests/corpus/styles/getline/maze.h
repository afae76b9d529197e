#ifndef MAZE_H
#define MAZE_H
#include <sstream>
#include <vector>
#include "MazeInterface.h"
using namespace std;
class Maze : MazeInterface {
    enum Cell { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN, PATH };
    int ***arr;
    int H, W, L;
    //vector<string> path;
public:
    Maze(int a, int b, int c) : H(a), W(b), L(c) {
        arr = new int**[L];
        for (int z = 0; z < L; z++) {
            arr[z] = new int*[H];
            for (int y = 0; y < H; y++) arr[z][y] = new int[W]();
        }
    }
    ~Maze() {
        for (int z = 0; z < L; z++) {
            for (int y = 0; y < H; y++) delete [] arr[z][y];
            delete [] arr[z];
        }
        delete [] arr;
    }
    void setValue(int height, int width, int layer, int value) {
        if (value == 1) arr[layer][height][width] = BLOCKED;
        else arr[layer][height][width] = OPEN;
    }
    bool find_maze_path() { return go(0, 0, 0); }
    bool go(int y, int x, int z) {
        if (y < 0 || y > H - 1 || x < 0 || x > W - 1 || z < 0 || z > L - 1) return false;
        else if (arr[z][y][x] != OPEN) return false;
        else if (y == H - 1 && x == W - 1 && z == L - 1) { arr[z][y][x] = EXIT; return true; }
        else {
            arr[z][y][x] = PATH;
            if (go(y, x - 1, z)) { arr[z][y][x] = LEFT; return true; }
            else if (go(y, x + 1, z)) { arr[z][y][x] = RIGHT; return true; }
            else if (go(y - 1, x, z)) { arr[z][y][x] = UP; return true; }
            else if (go(y + 1, x, z)) { arr[z][y][x] = DOWN; return true; }
            else if (go(y, x, z - 1)) { arr[z][y][x] = OUT; return true; }
            else if (go(y, x, z + 1)) { arr[z][y][x] = IN; return true; }
            else { arr[z][y][x] = VISITED; return false; }
        }
    }
    string toString() const {
        stringstream ss;
        for (int z = 0; z < L; z++) {
            ss << "Layer " << z + 1 << "\n";
            for (int y = 0; y < H; y++) {
                for (int x = 0; x < W; x++) {
                    int c = arr[z][y][x];
                    if (c == OPEN) ss << "_ ";
                    else if (c == BLOCKED) ss << "X ";
                    else if (c == VISITED) ss << "* ";
                    else if (c == EXIT) ss << "E ";
                    else if (c == LEFT) ss << "L ";
                    else if (c == RIGHT) ss << "R ";
                    else if (c == UP) ss << "U ";
                    else if (c == DOWN) ss << "D ";
                    else if (c == OUT) ss << "O ";
                    else if (c == IN) ss << "I ";
                }
                ss << "\n";
            }
        }
        return ss.str();
    }
};
#endif
