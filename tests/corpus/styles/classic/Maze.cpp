#include "Maze.h"

Maze::Maze(int height, int width, int layers)
{
	height_ = height; width_ = width; layers_ = layers;
	maze_ = new int**[height];
	for (int i = 0; i < height; ++i)
	{
		maze_[i] = new int*[width];
		for (int j = 0; j < width; ++j) maze_[i][j] = new int[layers];
	}
}
Maze::~Maze()
{
	for (int i = 0; i < height_; ++i)
	{
		for (int j = 0; j < width_; ++j) delete[] maze_[i][j];
		delete[] maze_[i];
	}
	delete[] maze_;
}
void Maze::setValue(int height, int width, int layer, int value) { maze_[height][width][layer] = value; }
bool Maze::find_maze_path() { return find_maze_path(0, 0, 0); }
bool Maze::find_maze_path(int h, int w, int l)
{
	if (h < 0 || w < 0 || l < 0) return false;
	if (h >= height_ || w >= width_ || l >= layers_) return false;
	if (maze_[h][w][l] != OPEN) return false;
	if (h == height_ - 1 && w == width_ - 1 && l == layers_ - 1)
	{
		maze_[h][w][l] = EXIT;
		return true;
	}
	maze_[h][w][l] = LEFT;
	if (find_maze_path(h, w - 1, l)) return true;
	maze_[h][w][l] = RIGHT;
	if (find_maze_path(h, w + 1, l)) return true;
	maze_[h][w][l] = UP;
	if (find_maze_path(h - 1, w, l)) return true;
	maze_[h][w][l] = DOWN;
	if (find_maze_path(h + 1, w, l)) return true;
	maze_[h][w][l] = OUT;
	if (find_maze_path(h, w, l - 1)) return true;
	maze_[h][w][l] = IN;
	if (find_maze_path(h, w, l + 1)) return true;
	maze_[h][w][l] = VISITED;
	return false;
}
string Maze::toString() const
{
	ostringstream os;
	for (int l = 0; l < layers_; l++)
	{
		os << "Layer " << l + 1 << endl;
		for (int h = 0; h < height_; h++)
		{
			for (int w = 0; w < width_; w++)
			{
				switch (maze_[h][w][l])
				{
				case OPEN: os << " _"; break;
				case BLOCKED: os << " X"; break;
				case VISITED: os << " *"; break;
				case EXIT: os << " E"; break;
				case LEFT: os << " L"; break;
				case RIGHT: os << " R"; break;
				case UP: os << " U"; break;
				case DOWN: os << " D"; break;
				case OUT: os << " O"; break;
				case IN: os << " I"; break;
				}
			}
			os << endl;
		}
	}
	return os.str();
}
