#include <iostream>
#include <fstream>
#include "Maze.h"
using namespace std;
void show(ostream& o, string title, MazeInterface* m) { o << title << endl << m->toString() << endl; }
int main(int argc, char* argv[]) {
	ifstream in; in.open(argv[1]);
	ofstream out; out.open(argv[2]);
	int size[3];
	for (int i = 0; i < 3; i++) in >> size[i];
	MazeInterface* m = new Maze(size[0], size[1], size[2]);
	int v;
	for (int k = 0; k < size[2]; k++) for (int i = 0; i < size[0]; i++) for (int j = 0; j < size[1]; j++) { in >> v; m->setValue(i, j, k, v); }
	show(out, "Solve Maze:", m);
	if (m->find_maze_path()) show(out, "Solution:", m);
	else out << "No Solution Exists!";
	delete m;
	return 0;
}
