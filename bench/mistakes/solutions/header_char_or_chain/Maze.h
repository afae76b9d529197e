#pragma once
#include <string>
#include "MazeInterface.h"
using namespace std;

// I keep the actual letters in the array so printing is easy
class Maze : public MazeInterface {
  private:
    char ***grid;
    int rows, cols, floors;

    // writes the letter we left by and always says yes
    bool mark(int f, int r, int c, char letter) {
        grid[f][r][c] = letter;
        return true;
    }

    bool explore(int f, int r, int c) {
        if (f < 0 || f >= floors || r < 0 || r >= rows || c < 0 || c >= cols) return false;
        if (grid[f][r][c] == 'X' || grid[f][r][c] == '*') return false;
        if (f == floors - 1 && r == rows - 1 && c == cols - 1) return mark(f, r, c, 'E');

        grid[f][r][c] = '*';
        return (explore(f, r, c - 1) && mark(f, r, c, 'L')) ||
               (explore(f, r, c + 1) && mark(f, r, c, 'R')) ||
               (explore(f, r - 1, c) && mark(f, r, c, 'U')) ||
               (explore(f, r + 1, c) && mark(f, r, c, 'D')) ||
               (explore(f - 1, r, c) && mark(f, r, c, 'O')) ||
               (explore(f + 1, r, c) && mark(f, r, c, 'I'));
    }

  public:
    Maze(int h, int w, int l) {
        rows = h;
        cols = w;
        floors = l;
        grid = new char**[floors];
        for (int f = 0; f < floors; f++) {
            grid[f] = new char*[rows];
            for (int r = 0; r < rows; r++) {
                grid[f][r] = new char[cols];
            }
        }
    }

    ~Maze() {
        for (int f = 0; f < floors; f++) {
            for (int r = 0; r < rows; r++) {
                delete[] grid[f][r];
            }
            delete[] grid[f];
        }
        delete[] grid;
    }

    void setValue(int height, int width, int layer, int value) {
        if (value == 1) {
            grid[layer][height][width] = 'X';
        } else {
            grid[layer][height][width] = '_';
        }
    }

    bool find_maze_path() {
        return explore(0, 0, 0);
    }

    string toString() const {
        string text = "";
        for (int f = 0; f < floors; f++) {
            text += "Layer " + to_string(f + 1) + "\n";
            for (int r = 0; r < rows; r++) {
                for (int c = 0; c < cols; c++) {
                    text += grid[f][r][c];
                    text += " ";
                }
                text += "\n";
            }
        }
        return text;
    }
};
