#include <iostream>
#include <fstream>
#include "Maze.h"

#ifdef _MSC_VER
#define _CRTDBG_MAP_ALLOC
#include <crtdbg.h>
#define LEAK_CHECK _CrtSetDbgFlag(_CRTDBG_ALLOC_MEM_DF | _CRTDBG_LEAK_CHECK_DF);
#else
#define LEAK_CHECK
#endif

using namespace std;

int main(int argc, char* argv[])
{
	LEAK_CHECK

	if (argc != 3)
	{
		cerr << "Two file names are needed" << endl;
		return 1;
	}
	ifstream inFile(argv[1]);
	ofstream outFile(argv[2]);
	if (!inFile || !outFile)
	{
		cerr << "A file would not open" << endl;
		return 2;
	}
	cout << "Reading " << argv[1] << ", writing " << argv[2] << endl;

	int height, width, layers;
	inFile >> height >> width >> layers;
	Maze maze(height, width, layers);

	for (int k = 0; k < layers; k++)
	{
		for (int i = 0; i < height; i++)
		{
			for (int j = 0; j < width; j++)
			{
				int value;
				inFile >> value;
				maze.setValue(i, j, k, value);
			}
		}
	}

	outFile << "Solve Maze:" << endl;
	outFile << maze.toString() << endl;

	if (maze.find_maze_path())
	{
		outFile << "Solution:" << endl;
		outFile << maze.toString();
	}
	else
	{
		outFile << "No Solution Exists!";
	}

	return 0;
}
