#pragma once
#include <string>
#include "MazeInterface.h"
using namespace std;

class Maze : public MazeInterface
{
public:
	Maze(int height, int width, int layers);
	~Maze();
	virtual void setValue(int height, int width, int layer, int value);
	virtual bool find_maze_path();
	virtual string toString() const;

private:
	enum Value { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };
	bool find_maze_path(int h, int w, int l);
	int*** maze;
	int numRows, numCols, numLayers;
};
