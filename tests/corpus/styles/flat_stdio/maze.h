#ifndef MAZE_H_
#define MAZE_H_
#include <string>
#include "MazeInterface.h"

#define FREE 0
#define WALL 1
#define SEEN 2
#define DONE 3
#define MOVE 4 /* plus the number of the direction */

class maze : public MazeInterface
{
    short *data;
    int H, W, L;

    int index(int r, int c, int d) const { return (d * H + r) * W + c; }

    bool step(int r, int c, int d)
    {
        if (r < 0 || r >= H || c < 0 || c >= W || d < 0 || d >= L)
            return false;
        int i = index(r, c, d);
        if (data[i] != FREE)
            return false;
        if (i == H * W * L - 1) {
            data[i] = DONE;
            return true;
        }
        for (int dir = 0; dir < 6; dir++) {
            bool ok = false;
            data[i] = MOVE + dir;
            switch (dir) {
            case 0: ok = step(r, c - 1, d); break;
            case 1: ok = step(r, c + 1, d); break;
            case 2: ok = step(r - 1, c, d); break;
            case 3: ok = step(r + 1, c, d); break;
            case 4: ok = step(r, c, d - 1); break;
            case 5: ok = step(r, c, d + 1); break;
            }
            if (ok)
                return true;
        }
        data[i] = SEEN;
        return false;
    }

public:
    maze(int h, int w, int l) : H(h), W(w), L(l) { data = new short[h * w * l](); }
    ~maze() { delete[] data; }
    void setValue(int r, int c, int d, int value) { data[index(r, c, d)] = value; }
    bool find_maze_path() { return step(0, 0, 0); }

    std::string toString() const
    {
        std::string s;
        for (int i = 0; i < H * W * L; i++) {
            if (i % (H * W) == 0)
                s += "Layer " + std::to_string(i / (H * W) + 1) + "\n";
            s += " ";
            s += "_X*ELRUDOI"[data[i]];
            if (i % W == W - 1)
                s += "\n";
        }
        return s;
    }
};
#endif
