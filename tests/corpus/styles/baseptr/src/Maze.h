#pragma once
#include "MazeInterface.h"
#include <sstream>
// border of walls all round so I dont need bounds checks
class Maze : public MazeInterface {
	using Row = int*;
	using Plane = Row*;
	Plane* box;
	int h, w, l;
	template <class T> static T* make(int n) { return new T[n]; }
public:
	Maze(int h, int w, int l) {
		this->h = h; this->w = w; this->l = l;
		box = make<Plane>(h + 2);
		for (int i = 0; i < h + 2; i++) {
			box[i] = make<Row>(w + 2);
			for (int j = 0; j < w + 2; j++) {
				box[i][j] = make<int>(l + 2);
				for (int k = 0; k < l + 2; k++) box[i][j][k] = BLOCKED;
			}
		}
	}
	~Maze() {
		for (int i = 0; i <= h + 1; i++) { for (int j = 0; j <= w + 1; j++) delete[] box[i][j]; delete[] box[i]; }
		delete[] box;
	}
	void setValue(int height, int width, int layer, int value) { box[height + 1][width + 1][layer + 1] = value; }
	bool find_maze_path() { return recurse(1, 1, 1); }
	bool recurse(int i, int j, int k) {
		int& here = box[i][j][k];
		if (here != OPEN) return false;
		if (i == h && j == w && k == l) { here = EXIT; return true; }
		here = VISITED;
		if (recurse(i, j - 1, k)) here = LEFT;
		else if (recurse(i, j + 1, k)) here = RIGHT;
		else if (recurse(i - 1, j, k)) here = UP;
		else if (recurse(i + 1, j, k)) here = DOWN;
		else if (recurse(i, j, k - 1)) here = OUT;
		else if (recurse(i, j, k + 1)) here = IN;
		return here != VISITED;
	}
	string toString() const {
		std::stringstream s;
		for (int k = 1; k <= l; k++) {
			s << "Layer " << k << "\r\n";
			for (int i = 1; i <= h; i++) {
				for (int j = 1; j <= w; j++) s << ' ' << "_X*ELRUDOI"[box[i][j][k]];
				s << "\r\n";
			}
		}
		return s.str();
	}
};
