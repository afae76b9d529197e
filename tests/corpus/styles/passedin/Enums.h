#pragma once
typedef int*** Grid;
enum CellValue_t { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };
const char SYMBOLS[] = "_X*ELRUDOI";
