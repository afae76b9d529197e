#include <fstream>
#include "Maze.h"

int main(int argc, char* argv[])
{
    ifstream inputFile;
    ofstream outputFile;
    inputFile.open(argv[1]);
    outputFile.open(argv[2]);
    if(inputFile.fail())
    {
        cout << "couldnt find the file" << endl;
        return 1;
    }

    string word;
    inputFile >> word;
    int mazeHeight = stoi(word);
    inputFile >> word;
    int mazeWidth = stoi(word);
    inputFile >> word;
    int mazeLayers = stoi(word);
    cout << "size is " << mazeHeight << " by " << mazeWidth << " by " << mazeLayers << endl;

    Maze maze1(mazeHeight, mazeWidth, mazeLayers);
    for(int z=0; z<mazeLayers; z++)
    {
        for(int y=0; y<mazeHeight; y++)
        {
            for(int x=0; x<mazeWidth; x++)
            {
                inputFile >> word;
                maze1.setValue(y, x, z, stoi(word));
            }
        }
    }

    outputFile << "Solve Maze:" << endl;
    outputFile << maze1.toString();
    outputFile << endl;
    bool worked = maze1.find_maze_path();
    if(worked)
    {
        outputFile << "Solution:" << endl;
        outputFile << maze1.toString();
    }
    else
    {
        outputFile << "No Solution Exists!" << endl;
    }
    inputFile.close();
    outputFile.close();
    cout << "done!" << endl;
    return 0;
}
