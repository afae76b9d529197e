#pragma once
#include <string>
using std::string;
enum CellValue_t { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };
class MazeInterface {
public:
	MazeInterface(void) {}
	virtual ~MazeInterface(void) {}
	virtual void setValue(int height, int width, int layer, int value) = 0;
	virtual bool find_maze_path() = 0;
	virtual string toString() const = 0;
};
