#ifndef POINT_H
#define POINT_H

enum Direction { LEFT, RIGHT, UP, DOWN, OUT, IN };

struct Point {
	int h;
	int w;
	int l;
};

// the point one move away from p
inline Point step(Point p, int dir) {
	switch (dir) {
		case LEFT:
			p.w--;
			break;
		case RIGHT:
			p.w++;
			break;
		case UP:
			p.h--;
			break;
		case DOWN:
			p.h++;
			break;
		case OUT:
			p.l--;
			break;
		case IN:
			p.l++;
			break;
	}
	return p;
}

#endif
