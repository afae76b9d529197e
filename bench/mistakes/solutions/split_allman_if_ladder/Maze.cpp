#include "Maze.h"
#include <sstream>

using namespace std;

Maze::Maze(int height, int width, int layers)
{
	height_ = height;
	width_ = width;
	layers_ = layers;

	maze_ = new int**[height_];
	for (int i = 0; i < height_; i++)
	{
		maze_[i] = new int*[width_];
		for (int j = 0; j < width_; j++)
		{
			maze_[i][j] = new int[layers_];
		}
	}
}

Maze::~Maze()
{
	for (int i = 0; i < height_; i++)
	{
		for (int j = 0; j < width_; j++)
		{
			delete[] maze_[i][j];
		}
		delete[] maze_[i];
	}
	delete[] maze_;
}

void Maze::setValue(int height, int width, int layer, int value)
{
	maze_[height][width][layer] = value;
}

bool Maze::find_maze_path()
{
	return find_maze_path(0, 0, 0);
}

bool Maze::find_maze_path(int height, int width, int layer)
{
	// fell off an edge
	if (height < 0 || width < 0 || layer < 0)
	{
		return false;
	}
	if (height >= height_ || width >= width_ || layer >= layers_)
	{
		return false;
	}

	// wall, or we were here before
	if (maze_[height][width][layer] != OPEN)
	{
		return false;
	}

	// made it
	if (height == height_ - 1 && width == width_ - 1 && layer == layers_ - 1)
	{
		maze_[height][width][layer] = EXIT;
		return true;
	}

	maze_[height][width][layer] = VISITED;

	if (find_maze_path(height, width - 1, layer))
	{
		maze_[height][width][layer] = LEFT;
		return true;
	}
	else if (find_maze_path(height, width + 1, layer))
	{
		maze_[height][width][layer] = RIGHT;
		return true;
	}
	else if (find_maze_path(height - 1, width, layer))
	{
		maze_[height][width][layer] = UP;
		return true;
	}
	else if (find_maze_path(height + 1, width, layer))
	{
		maze_[height][width][layer] = DOWN;
		return true;
	}
	else if (find_maze_path(height, width, layer - 1))
	{
		maze_[height][width][layer] = OUT;
		return true;
	}
	else if (find_maze_path(height, width, layer + 1))
	{
		maze_[height][width][layer] = IN;
		return true;
	}

	return false;
}

string Maze::toString() const
{
	ostringstream picture;
	for (int k = 0; k < layers_; k++)
	{
		picture << "Layer " << k + 1 << endl;
		for (int i = 0; i < height_; i++)
		{
			for (int j = 0; j < width_; j++)
			{
				switch (maze_[i][j][k])
				{
				case OPEN:
					picture << " _";
					break;
				case BLOCKED:
					picture << " X";
					break;
				case VISITED:
					picture << " *";
					break;
				case LEFT:
					picture << " L";
					break;
				case RIGHT:
					picture << " R";
					break;
				case UP:
					picture << " U";
					break;
				case DOWN:
					picture << " D";
					break;
				case OUT:
					picture << " O";
					break;
				case IN:
					picture << " I";
					break;
				case EXIT:
					picture << " E";
					break;
				}
			}
			picture << endl;
		}
	}
	return picture.str();
}
