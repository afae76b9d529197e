#include <fstream>
#include <iostream>
#include "Maze.h"

#ifdef _MSC_VER
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>
#define VS_MEM_CHECK _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
#else
#define VS_MEM_CHECK
#endif

int main(int argc, char* argv[])
{
	VS_MEM_CHECK
	if (argc < 3) return 1;
	cout << "Reading from " << argv[1] << endl;
	ifstream in(argv[1]);
	cout << "Writing to " << argv[2] << endl;
	ofstream out(argv[2]);

	int height, width, layers;
	in >> height >> width >> layers;
	Maze maze(height, width, layers);
	for (int l = 0; l < layers; l++)
		for (int h = 0; h < height; h++)
			for (int w = 0; w < width; w++)
			{
				int value = 0;
				in >> value;
				maze.setValue(h, w, l, value);
			}

	out << "Solve Maze:" << endl;
	out << maze.toString() << endl;
	if (maze.find_maze_path())
	{
		out << "Solution:" << endl;
		out << maze.toString();
	}
	else
	{
		out << "No Solution Exists!" << endl;
	}
	return 0;
}
