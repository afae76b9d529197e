#include "Maze.h"
#include <iostream>
#include <sstream>
using std::string;

Maze::Maze(int h, int w, int l)
{
	maxH = h;
	maxW = w;
	maxL = l;
	finished = false;
	walls = new int** [maxH];
	trail = new char** [maxH];
	for (int i = 0; i < maxH; i++) {
		walls[i] = new int* [maxW];
		trail[i] = new char* [maxW];
		for (int j = 0; j < maxW; j++) {
			walls[i][j] = new int[maxL];
			trail[i][j] = new char[maxL];
			for (int k = 0; k < maxL; k++) {
				trail[i][j][k] = 0;
			}
		}
	}
}

Maze::~Maze()
{
	for (int i = 0; i < maxH; i++) {
		for (int j = 0; j < maxW; j++) {
			delete[] walls[i][j];
			delete[] trail[i][j];
		}
		delete[] walls[i];
		delete[] trail[i];
	}
	delete[] walls;
	delete[] trail;
}

void Maze::setValue(int height, int width, int layer, int value)
{
	walls[height][width][layer] = value;
}

bool Maze::find_maze_path()
{
	recurse(0, 0, 0);
	std::cout << "search over, finished = " << finished << std::endl;
	return finished;
}

void Maze::recurse(int h, int w, int l)
{
	if (walls[h][w][l] == 1 || trail[h][w][l] != 0) return;

	if (h == maxH - 1 && w == maxW - 1 && l == maxL - 1) {
		trail[h][w][l] = 'E';
		finished = true;
		return;
	}

	trail[h][w][l] = '*';

	if (w > 0) {
		recurse(h, w - 1, l);
		if (finished) { trail[h][w][l] = 'L'; return; }
	}
	if (w < maxW - 1) {
		recurse(h, w + 1, l);
		if (finished) { trail[h][w][l] = 'R'; return; }
	}
	if (h > 0) {
		recurse(h - 1, w, l);
		if (finished) { trail[h][w][l] = 'U'; return; }
	}
	if (h < maxH - 1) {
		recurse(h + 1, w, l);
		if (finished) { trail[h][w][l] = 'D'; return; }
	}
	if (l > 0) {
		recurse(h, w, l - 1);
		if (finished) { trail[h][w][l] = 'O'; return; }
	}
	if (l < maxL - 1) {
		recurse(h, w, l + 1);
		if (finished) { trail[h][w][l] = 'I'; return; }
	}
}

string Maze::toString() const
{
	std::stringstream buffer;
	for (int l = 0; l < maxL; l++) {
		buffer << "Layer " << l + 1 << "\n";
		for (int h = 0; h < maxH; h++) {
			for (int w = 0; w < maxW; w++) {
				if (walls[h][w][l] == 1) {
					buffer << "X ";
				}
				else if (trail[h][w][l] == 0) {
					buffer << "_ ";
				}
				else {
					buffer << trail[h][w][l] << " ";
				}
			}
			buffer << "\n";
		}
	}
	return buffer.str();
}
