#ifndef LAB7_MAZE_H
#define LAB7_MAZE_H

#include "MazeInterface.h"

class Maze : public MazeInterface {
public:
    Maze(int height, int width, int depth);
    ~Maze();
    void setValue(int height, int width, int layer, int value) override;
    bool find_maze_path() override;
    std::string toString() const override;

private:
    enum { FREE, WALL, SEEN, GOAL, FIRST_MOVE };

    int indexOf(int row, int col, int layer) const;
    bool contains(int row, int col, int layer) const;
    bool search(int row, int col, int layer);

    int mHeight;
    int mWidth;
    int mDepth;
    int* mCells;   // one long block instead of a vector of vectors
};

#endif //LAB7_MAZE_H
