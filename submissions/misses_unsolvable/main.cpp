// Lab 07: 3D maze
#include <fstream>
#include <iostream>
#include <string>
#include "Maze.h"

#ifdef _MSC_VER
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>
#define VS_MEM_CHECK _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
#else
#define VS_MEM_CHECK
#endif

using namespace std;

int main(int argc, char* argv[])
{
	VS_MEM_CHECK

	if (argc < 3)
	{
		cerr << "Two file names are needed" << endl;
		return 1;
	}
	cout << "Reading " << argv[1] << endl;
	ifstream in(argv[1]);
	cout << "Writing " << argv[2] << endl;
	ofstream out(argv[2]);
	if (!in || !out)
	{
		cerr << "A file did not open" << endl;
		return 2;
	}

	int height = 0, width = 0, layers = 0;
	in >> height >> width >> layers;
	Maze myMaze(height, width, layers);
	for (int l = 0; l < layers; ++l)
	{
		for (int h = 0; h < height; ++h)
		{
			for (int w = 0; w < width; ++w)
			{
				int value = 0;
				in >> value;
				myMaze.setValue(h, w, l, value);
			}
		}
	}

	out << "Solve Maze:" << endl << myMaze.toString() << endl;
	myMaze.find_maze_path();
	out << "Solution:" << endl << myMaze.toString() << endl;
	cout << "Done" << endl;
	return 0;
}
