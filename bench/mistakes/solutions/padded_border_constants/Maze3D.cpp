#include <sstream>
#include "Maze3D.h"
using namespace std;

Maze::Maze(int tall, int wide, int deep)
   {
   ySize = tall;
   xSize = wide;
   zSize = deep;
   data = new int **[ySize + 2];
   for (int y = 0; y < ySize + 2; y++)
      {
      data[y] = new int *[xSize + 2];
      for (int x = 0; x < xSize + 2; x++)
         {
         data[y][x] = new int[zSize + 2];
         for (int z = 0; z < zSize + 2; z++)
            {
            data[y][x][z] = BARRIER;
            }
         }
      }
   }

Maze::~Maze()
   {
   for (int i = 0; i < ySize + 2; i++)
      {
      for (int j = 0; j < xSize + 2; j++)
         {
         delete [] data[i][j];
         }
      delete [] data[i];
      }
   delete [] data;
   }

void Maze::setValue(int height, int width, int layer, int value)
   {
   data[height + 1][width + 1][layer + 1] = value;
   }

bool Maze::find_maze_path()
   {
   return tryCell(1, 1, 1);
   }

bool Maze::tryCell(int y, int x, int z)
   {
   if (data[y][x][z] != PATHWAY)
      {
      return false;
      }
   if (y == ySize && x == xSize && z == zSize)
      {
      data[y][x][z] = THE_END;
      return true;
      }

   data[y][x][z] = EXPLORED;
   bool found = false;
   if (tryCell(y, x - 1, z))
      {
      data[y][x][z] = MOVED_LEFT;
      found = true;
      }
   if (!found && tryCell(y, x + 1, z))
      {
      data[y][x][z] = MOVED_RIGHT;
      found = true;
      }
   if (!found && tryCell(y - 1, x, z))
      {
      data[y][x][z] = MOVED_UP;
      found = true;
      }
   if (!found && tryCell(y + 1, x, z))
      {
      data[y][x][z] = MOVED_DOWN;
      found = true;
      }
   if (!found && tryCell(y, x, z - 1))
      {
      data[y][x][z] = MOVED_OUT;
      found = true;
      }
   if (!found && tryCell(y, x, z + 1))
      {
      data[y][x][z] = MOVED_IN;
      found = true;
      }
   return found;
   }

string Maze::toString() const
   {
   const string KEY = "_X*LRUDOIE";
   stringstream result;
   for (int z = 1; z <= zSize; z++)
      {
      result << "Layer " << z << endl;
      for (int y = 1; y <= ySize; y++)
         {
         for (int x = 1; x <= xSize; x++)
            {
            result << " " << KEY.at(data[y][x][z]);
            }
         result << endl;
         }
      }
   return result.str();
   }
