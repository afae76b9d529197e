#pragma once
#include "MazeInterface.h"
#include <iostream>
#include <sstream>
using namespace std;

enum CellValue_t { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };

class Maze : public MazeInterface
{
private:
	int*** maze_;
	int height_, width_, layers_;
public:
	Maze(int height, int width, int layers);
	~Maze();
	void setValue(int height, int width, int layer, int value);
	bool find_maze_path();
	bool find_maze_path(int h, int w, int l);
	string toString() const;
	friend ostream& operator<<(ostream& os, const Maze& m) { os << m.toString(); return os; }
};
