#ifndef maze_hpp
#define maze_hpp

#include <string>
#include "MazeInterface.h"

enum class Cell { Open, Wall, DeadEnd, Exit, Left, Right, Up, Down, Out, In };

class Maze : public MazeInterface {
    Cell*** cells = nullptr;
    int numRows = 0;
    int numCols = 0;
    int numLayers = 0;

    bool solveFrom(int row, int col, int layer);
    static char symbolFor(Cell cell);

public:
    Maze(int rows, int cols, int layers);
    ~Maze();
    virtual void setValue(int height, int width, int layer, int value);
    virtual bool find_maze_path();
    virtual std::string toString() const;
};

#endif /* maze_hpp */
