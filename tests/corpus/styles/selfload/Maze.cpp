#include "Maze.h"
