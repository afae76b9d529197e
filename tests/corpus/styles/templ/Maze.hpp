#pragma once
#include <sstream>
#include "MazeInterface.h"
enum CellValue_t { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };
template <typename T>
class Maze : public MazeInterface
{
    T*** data;
    size_t height, width, layers;
    static char letter(T v)
    {
        switch (v) {
        case OPEN: return '_';
        case BLOCKED: return 'X';
        case VISITED: return '*';
        case EXIT: return 'E';
        case LEFT: return 'L';
        case RIGHT: return 'R';
        case UP: return 'U';
        case DOWN: return 'D';
        case OUT: return 'O';
        case IN: return 'I';
        }
    }
    bool step(int h, int w, int l, int nh, int nw, int nl, T dir)
    {
        data[h][w][l] = dir;
        return find_maze_path(nh, nw, nl);
    }
public:
    Maze(size_t h, size_t w, size_t l) : height(h), width(w), layers(l)
    {
        data = new T**[h];
        for (int i = 0; i < h; i++) { data[i] = new T*[w]; for (int j = 0; j < w; j++) data[i][j] = new T[l](); }
    }
    ~Maze()
    {
        for (int i = 0; i < height; i++) { for (int j = 0; j < width; j++) delete[] data[i][j]; delete[] data[i]; }
        delete[] data;
    }
    void setValue(int h, int w, int l, int value) { data[h][w][l] = static_cast<T>(value); }
    bool find_maze_path() { return find_maze_path(0, 0, 0); }
    bool find_maze_path(int h, int w, int l)
    {
        if (h >= height || w >= width || l >= layers) return false;
        if (data[h][w][l] != OPEN) return false;
        if (h == height - 1 && w == width - 1 && l == layers - 1) { data[h][w][l] = EXIT; return true; }
        if (step(h, w, l, h, w - 1, l, LEFT) || step(h, w, l, h, w + 1, l, RIGHT) ||
            step(h, w, l, h - 1, w, l, UP) || step(h, w, l, h + 1, w, l, DOWN) ||
            step(h, w, l, h, w, l - 1, OUT) || step(h, w, l, h, w, l + 1, IN))
            return true;
        data[h][w][l] = VISITED;
        return false;
    }
    std::string toString() const
    {
        std::ostringstream o;
        for (int l = 0; l < layers; l++) {
            o << std::endl << "Layer " << l + 1;
            for (int h = 0; h < height; h++) {
                o << std::endl;
                for (int w = 0; w < width; w++) o << " " << letter(data[h][w][l]);
            }
        }
        return o.str();
    }
    friend std::ostream& operator<<(std::ostream& os, Maze<T>& m) { return os << m.toString(); }
};
