#ifndef MAZE_H
#define MAZE_H
#include <sstream>
#include <string>
#include "MazeInterface.h"
using namespace std;

class Maze : public MazeInterface
{
private:
	enum Cell { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };

	Cell*** maze_;
	int height_;
	int width_;
	int layers_;

	bool explore(int h, int w, int l)
	{
		if (h < 0 || w < 0 || l < 0 || h >= height_ || w >= width_ || l >= layers_) return false;
		if (maze_[h][w][l] != OPEN) return false;
		if (h == height_ - 1 && w == width_ - 1 && l == layers_ - 1)
		{
			maze_[h][w][l] = EXIT;
			return true;
		}

		maze_[h][w][l] = VISITED;
		if (explore(h, w - 1, l)) maze_[h][w][l] = LEFT;
		else if (explore(h, w + 1, l)) maze_[h][w][l] = RIGHT;
		else if (explore(h - 1, w, l)) maze_[h][w][l] = UP;
		else if (explore(h + 1, w, l)) maze_[h][w][l] = DOWN;
		else if (explore(h, w, l - 1)) maze_[h][w][l] = OUT;
		else if (explore(h, w, l + 1)) maze_[h][w][l] = IN;
		else return false;
		return true;
	}

	static char letter(Cell cell)
	{
		switch (cell)
		{
		case OPEN: return '_';
		case BLOCKED: return 'X';
		case VISITED: return '*';
		case LEFT: return 'L';
		case RIGHT: return 'R';
		case UP: return 'U';
		case DOWN: return 'D';
		case OUT: return 'O';
		case IN: return 'I';
		default: return 'E';
		}
	}

public:
	Maze(int height, int width, int layers)
	{
		height_ = height;
		width_ = width;
		layers_ = layers;
		maze_ = new Cell**[height_];
		for (int h = 0; h < height_; ++h)
		{
			maze_[h] = new Cell*[width_];
			for (int w = 0; w < width_; ++w)
			{
				maze_[h][w] = new Cell[layers_];
			}
		}
	}

	~Maze()
	{
		for (int h = 0; h < height_; ++h)
		{
			for (int w = 0; w < width_; ++w)
			{
				delete[] maze_[h][w];
			}
			delete[] maze_[h];
		}
		delete[] maze_;
	}

	void setValue(int height, int width, int layer, int value)
	{
		maze_[height][width][layer] = value ? BLOCKED : OPEN;
	}

	bool find_maze_path()
	{
		return explore(0, 0, 0);
	}

	string toString() const
	{
		stringstream ss;
		for (int l = 0; l < layers_; ++l)
		{
			ss << "Layer " << l + 1 << endl;
			for (int h = 0; h < height_; ++h)
			{
				for (int w = 0; w < width_; ++w)
				{
					ss << letter(maze_[h][w][l]) << " ";
				}
				ss << endl;
			}
		}
		return ss.str();
	}
};
#endif
