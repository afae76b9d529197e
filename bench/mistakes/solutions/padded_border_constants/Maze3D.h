#ifndef MAZE3D_H
#define MAZE3D_H
#include "MazeInterface.h"

const int PATHWAY = 0;
const int BARRIER = 1;
const int EXPLORED = 2;
const int MOVED_LEFT = 3;
const int MOVED_RIGHT = 4;
const int MOVED_UP = 5;
const int MOVED_DOWN = 6;
const int MOVED_OUT = 7;
const int MOVED_IN = 8;
const int THE_END = 9;

// The real maze sits inside a shell of barriers that is one cell thick,
// so the search never has to check its indexes.
class Maze : public MazeInterface
   {
   public:
      Maze(int tall, int wide, int deep);
      ~Maze();
      void setValue(int height, int width, int layer, int value);
      bool find_maze_path();
      std::string toString() const;
   private:
      bool tryCell(int y, int x, int z);
      int ***data;
      int ySize, xSize, zSize;
   };
#endif
