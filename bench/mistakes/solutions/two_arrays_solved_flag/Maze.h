#pragma once
#include "MazeInterface.h"
#include <string>

class Maze :
	public MazeInterface
{
	int*** walls;	// what the file said
	char*** trail;	// what the search did, 0 = nothing yet
	int maxH, maxW, maxL;
	bool finished;
	void recurse(int h, int w, int l);
public:
	Maze(int h, int w, int l);
	~Maze();
	void setValue(int height, int width, int layer, int value);
	bool find_maze_path();
	std::string toString() const;
};
