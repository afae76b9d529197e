#ifdef _MSC_VER
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>
#define VS_MEM_CHECK _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
#else
#define VS_MEM_CHECK
#endif
#include <fstream>
#include "Maze.h"
int main(int argc, char* argv[])
{
	VS_MEM_CHECK
	if (argc < 3) { cerr << "need two files"; return 1; }
	cout << "reading " << argv[1] << endl;
	ifstream in(argv[1]);
	ofstream out(argv[2]);
	if (!in || !out) { cerr << "bad file"; return 2; }
	int height, width, layers;
	in >> height >> width >> layers;
	Maze maze(height, width, layers);
	for (int l = 0; l < layers; l++)
		for (int h = 0; h < height; h++)
			for (int w = 0; w < width; w++)
			{
				int v;
				in >> v;
				maze.setValue(h, w, l, v);
			}
	out << "Solve Maze:" << endl << maze << endl;
	if (maze.find_maze_path()) out << "Solution:" << endl << maze;
	else out << "No Solution Exists!";
	return 0;
}
