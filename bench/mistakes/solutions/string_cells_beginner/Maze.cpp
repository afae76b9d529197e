#include "Maze.h"

//x goes across, y goes down, z is which layer
Maze::Maze(int height, int width, int layer)
{
    this->height = height;
    this->width = width;
    this->layer = layer;
    myMaze = new string**[width];
    for(int x=0; x<width; x++)
    {
        myMaze[x] = new string*[height];
        for(int y=0; y<height; y++)
        {
            myMaze[x][y] = new string[layer];
        }
    }
}
Maze::~Maze()
{
    for(int x=0; x<width; x++)
    {
        for(int y=0; y<height; y++)
        {
            delete [] myMaze[x][y];
        }
        delete [] myMaze[x];
    }
    delete [] myMaze;
}
void Maze::setValue(int height, int width, int layer, int value)
{
    if(value == 0)
    {
        myMaze[width][height][layer] = "_";
    }
    if(value == 1)
    {
        myMaze[width][height][layer] = "X";
    }
}
bool Maze::find_maze_path()
{
    bool answer = findPathRecursive(0,0,0);
    return answer;
}
bool Maze::findPathRecursive(int x, int y, int z)
{
    //cout << "at " << x << " " << y << " " << z << endl;
    if(x<0 || y<0 || z<0 || x==width || y==height || z==layer)
    {
        return false;
    }
    if(myMaze[x][y][z] == "X")
    {
        return false;
    }
    if(myMaze[x][y][z] == "*")
    {
        return false;
    }
    if(x==width-1 && y==height-1 && z==layer-1)
    {
        myMaze[x][y][z] = "E";
        return true;
    }
    myMaze[x][y][z] = "*";
    //left
    if(findPathRecursive(x-1,y,z) == true)
    {
        myMaze[x][y][z] = "L";
        return true;
    }
    //right
    if(findPathRecursive(x+1,y,z) == true)
    {
        myMaze[x][y][z] = "R";
        return true;
    }
    //up
    if(findPathRecursive(x,y-1,z) == true)
    {
        myMaze[x][y][z] = "U";
        return true;
    }
    //down
    if(findPathRecursive(x,y+1,z) == true)
    {
        myMaze[x][y][z] = "D";
        return true;
    }
    //out
    if(findPathRecursive(x,y,z-1) == true)
    {
        myMaze[x][y][z] = "O";
        return true;
    }
    //in
    if(findPathRecursive(x,y,z+1) == true)
    {
        myMaze[x][y][z] = "I";
        return true;
    }
    return false;
}
string Maze::toString() const
{
    string output;
    for(int z=0; z<layer; z++)
    {
        output = output + "Layer " + to_string(z+1) + "\n";
        for(int y=0; y<height; y++)
        {
            for(int x=0; x<width; x++)
            {
                output = output + myMaze[x][y][z] + " ";
            }
            output = output + "\n";
        }
    }
    return output;
}
