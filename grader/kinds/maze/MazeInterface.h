// The operations that every maze of this lab offers. Derive your Maze class from it.
#ifndef MAZE_INTERFACE_H
#define MAZE_INTERFACE_H

#include <string>

class MazeInterface
{
public:
    MazeInterface() {}

    // Not virtual: deleting a maze through a MazeInterface* skips the maze's own destructor.
    ~MazeInterface() {}

    // Store one cell of the input file: 0 is open, 1 is blocked. Positions count from 0.
    virtual void setValue(int height, int width, int layer, int value) = 0;

    // Search from the first cell to the last, marking cells on the way. True if a path exists.
    virtual bool find_maze_path() = 0;

    // The maze as it stands, layer by layer, in the lab's output format.
    virtual std::string toString() const = 0;
};

#endif
