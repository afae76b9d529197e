#ifndef LAB7_MAZE_H
#define LAB7_MAZE_H
#include <fstream>
#include <sstream>
#include "MazeInterface.h"
using namespace std;
enum class Cell { Open, Blocked, Visited, Exit, Left, Right, Up, Down, Out, In };
struct Point { int row, col, lay; };
class Maze : public MazeInterface {
    Cell*** cells = nullptr;
    int nRows = 0, nCols = 0, nLays = 0;
    bool solved = false;
    Cell& at(Point p) { return cells[p.row][p.col][p.lay]; }
public:
    Maze(const string& file) {
        ifstream in(file);
        in >> nRows >> nCols >> nLays;
        cells = new Cell**[nRows];
        for (int r = 0; r < nRows; r++) { cells[r] = new Cell*[nCols]; for (int c = 0; c < nCols; c++) cells[r][c] = new Cell[nLays](); }
        string line;
        int row = 0, lay = 0;
        while (getline(in, line)) {
            if (line.size() < 1) continue;
            for (int c = 0; c < nCols; c++) setValue(row, c, lay, line.at(c * 2) - '0');
            if (++row == nRows) { row = 0; lay++; }
        }
    }
    ~Maze() {
        for (int r = 0; r < nRows; r++) { for (int c = 0; c < nCols; c++) delete[] cells[r][c]; delete[] cells[r]; }
        delete[] cells;
    }
    void setValue(int h, int w, int l, int v) { cells[h][w][l] = v ? Cell::Blocked : Cell::Open; }
    bool find_maze_path() { solved = find_maze_path({0, 0, 0}); return solved; }
    bool find_maze_path(Point p) {
        if (p.row < 0 || p.row >= nRows) return false;
        if (p.col < 0 || p.col >= nCols) return false;
        if (p.lay < 0 || p.lay >= nLays) return false;
        if (at(p) != Cell::Open) return false;
        if (p.row == nRows - 1 && p.col == nCols - 1 && p.lay == nLays - 1) { at(p) = Cell::Exit; return true; }
        at(p) = Cell::Visited;
        if (find_maze_path({p.row, p.col - 1, p.lay})) { at(p) = Cell::Left; return true; }
        if (find_maze_path({p.row, p.col + 1, p.lay})) { at(p) = Cell::Right; return true; }
        if (find_maze_path({p.row - 1, p.col, p.lay})) { at(p) = Cell::Up; return true; }
        if (find_maze_path({p.row + 1, p.col, p.lay})) { at(p) = Cell::Down; return true; }
        if (find_maze_path({p.row, p.col, p.lay - 1})) { at(p) = Cell::Out; return true; }
        if (find_maze_path({p.row, p.col, p.lay + 1})) { at(p) = Cell::In; return true; }
        return false;
    }
    string toString() const {
        const string names[] = {"_", "X", "*", "E", "L", "R", "U", "D", "O", "I"};
        ostringstream o;
        o << (solved ? "Solution:" : "Solve Maze:") << endl;
        for (int l = 0; l < nLays; l++) {
            o << "Layer " << l + 1 << endl;
            for (int r = 0; r < nRows; r++) {
                for (int c = 0; c < nCols; c++) o << " " << names[(int)cells[r][c][l]];
                o << endl;
            }
        }
        return o.str();
    }
};
#endif
