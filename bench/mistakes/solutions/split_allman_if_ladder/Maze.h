#ifndef MAZE_H
#define MAZE_H

#include <string>
#include "MazeInterface.h"

enum CellState
{
	OPEN,
	BLOCKED,
	VISITED,
	LEFT,
	RIGHT,
	UP,
	DOWN,
	OUT,
	IN,
	EXIT
};

class Maze : public MazeInterface
{
public:
	Maze(int height, int width, int layers);
	~Maze();

	/** Stores one cell from the input file */
	void setValue(int height, int width, int layer, int value);

	/** Starts the search in the first corner */
	bool find_maze_path();

	/** Builds a picture of every layer */
	std::string toString() const;

private:
	bool find_maze_path(int height, int width, int layer);

	int*** maze_;
	int height_;
	int width_;
	int layers_;
};

#endif
