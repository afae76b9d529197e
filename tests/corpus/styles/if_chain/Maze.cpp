#include "Maze.h"
#include <sstream>

Maze::Maze(int height, int width, int layers)
{
	numRows = height;
	numCols = width;
	numLayers = layers;
	maze = new int**[numRows];
	for (int i = 0; i < numRows; i++)
	{
		maze[i] = new int*[numCols];
		for (int j = 0; j < numCols; j++) maze[i][j] = new int[numLayers]();
	}
}

Maze::~Maze()
{
	for (int i = 0; i < numRows; i++)
	{
		for (int j = 0; j < numCols; j++) delete[] maze[i][j];
		delete[] maze[i];
	}
	delete[] maze;
}

void Maze::setValue(int height, int width, int layer, int value)
{
	maze[height][width][layer] = value;
}

bool Maze::find_maze_path()
{
	return find_maze_path(0, 0, 0);
}

bool Maze::find_maze_path(int h, int w, int l)
{
	if (h < 0 || h >= numRows || w < 0 || w >= numCols || l < 0 || l >= numLayers) return false;
	if (maze[h][w][l] != OPEN) return false;
	if (h == numRows - 1 && w == numCols - 1 && l == numLayers - 1)
	{
		maze[h][w][l] = EXIT;
		return true;
	}

	maze[h][w][l] = LEFT;
	if (find_maze_path(h, w - 1, l)) return true;
	maze[h][w][l] = RIGHT;
	if (find_maze_path(h, w + 1, l)) return true;
	maze[h][w][l] = UP;
	if (find_maze_path(h - 1, w, l)) return true;
	maze[h][w][l] = DOWN;
	if (find_maze_path(h + 1, w, l)) return true;
	maze[h][w][l] = OUT;
	if (find_maze_path(h, w, l - 1)) return true;
	maze[h][w][l] = IN;
	if (find_maze_path(h, w, l + 1)) return true;

	maze[h][w][l] = VISITED;
	return false;
}

string Maze::toString() const
{
	ostringstream os;
	for (int l = 0; l < numLayers; l++)
	{
		os << "Layer " << l + 1 << endl;
		for (int h = 0; h < numRows; h++)
		{
			for (int w = 0; w < numCols; w++)
			{
				switch (maze[h][w][l])
				{
				case OPEN: os << "_ "; break;
				case BLOCKED: os << "X "; break;
				case VISITED: os << "* "; break;
				case EXIT: os << "E "; break;
				case LEFT: os << "L "; break;
				case RIGHT: os << "R "; break;
				case UP: os << "U "; break;
				case DOWN: os << "D "; break;
				case OUT: os << "O "; break;
				case IN: os << "I "; break;
				}
			}
			os << endl;
		}
	}
	return os.str();
}
