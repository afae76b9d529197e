#ifndef MAZE_H
#define MAZE_H

#include <sstream>
#include "MazeInterface.h"
#include "Point.h"

struct Square {
	bool wall;
	bool visited;
	char arrow; // blank unless it is on the path

	Square() {
		wall = false;
		visited = false;
		arrow = ' ';
	}
};

class Maze : public MazeInterface {
	Point size;
	Square*** board;

	bool outside(Point p) const {
		if (p.h < 0 || p.w < 0 || p.l < 0) return true;
		if (p.h >= size.h || p.w >= size.w || p.l >= size.l) return true;
		return false;
	}

	bool walk(Point p) {
		if (outside(p)) return false;

		Square& sq = board[p.h][p.w][p.l];
		if (sq.wall || sq.visited) return false;
		sq.visited = true;

		if (p.h == size.h - 1 && p.w == size.w - 1 && p.l == size.l - 1) {
			sq.arrow = 'E';
			return true;
		}

		const std::string names = "LRUDOI";
		for (int dir = LEFT; dir <= IN; dir++) {
			Point next = step(p, dir);
			if (walk(next)) {
				sq.arrow = names[dir];
				return true;
			}
		}
		return false;
	}

public:
	Maze(int height, int width, int layers) {
		size.h = height;
		size.w = width;
		size.l = layers;
		board = new Square**[height];
		for (int i = 0; i < height; i++) {
			board[i] = new Square*[width];
			for (int j = 0; j < width; j++) {
				board[i][j] = new Square[layers];
			}
		}
	}

	~Maze() {
		for (int i = 0; i < size.h; i++) {
			for (int j = 0; j < size.w; j++) {
				delete[] board[i][j];
			}
			delete[] board[i];
		}
		delete[] board;
	}

	void setValue(int height, int width, int layer, int value) override {
		board[height][width][layer].wall = (value == 1);
	}

	bool find_maze_path() override {
		Point start = {0, 0, 0};
		return walk(start);
	}

	std::string toString() const override {
		std::ostringstream out;
		for (int k = 0; k < size.l; k++) {
			out << "Layer " << k + 1 << "\n";
			for (int i = 0; i < size.h; i++) {
				for (int j = 0; j < size.w; j++) {
					Square s = board[i][j][k];
					if (s.wall) out << "X ";
					else if (s.arrow != ' ') out << s.arrow << " ";
					else if (s.visited) out << "* ";
					else out << "_ ";
				}
				out << "\n";
			}
		}
		return out.str();
	}
};

#endif
