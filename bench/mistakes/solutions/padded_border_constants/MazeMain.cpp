#include <iostream>
#include <fstream>
#include "Maze3D.h"
using namespace std;

const int INPUT_ARG = 1;
const int OUTPUT_ARG = 2;

int main(int argc, char *argv[])
   {
   if (argc <= OUTPUT_ARG)
      {
      cout << "Run this with two file names." << endl;
      return 1;
      }
   fstream ins;
   fstream outs;
   ins.open(argv[INPUT_ARG], ios::in);
   outs.open(argv[OUTPUT_ARG], ios::out);

   int tall, wide, deep;
   ins >> tall;
   ins >> wide;
   ins >> deep;
   Maze box(tall, wide, deep);

   for (int z = 0; z < deep; z++)
      {
      for (int y = 0; y < tall; y++)
         {
         for (int x = 0; x < wide; x++)
            {
            int entry = 0;
            ins >> entry;
            box.setValue(y, x, z, entry);
            }
         }
      }
   ins.close();

   outs << "Solve Maze:" << endl;
   outs << box.toString() << endl;
   if (box.find_maze_path())
      {
      outs << "Solution:" << endl;
      outs << box.toString() << endl;
      }
   else
      {
      outs << "No Solution Exists!" << endl;
      }
   outs.close();
   return 0;
   }
