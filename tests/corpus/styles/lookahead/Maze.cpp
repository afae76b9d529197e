#include "Maze.h"
Maze::Maze(int x, int y, int z) {
    maxX = x; maxY = y; maxZ = z;
    string*** temp = new string**[x];
    for (int i = 0; i < x; i++) { temp[i] = new string*[y]; for (int j = 0; j < y; j++) temp[i][j] = new string[z]; }
    map = temp;
}
Maze::~Maze() {
    for (int i = 0; i < maxX; i++) { for (int j = 0; j < maxY; j++) delete[] map[i][j]; delete[] map[i]; }
    delete[] map;
}
void Maze::setValue(int x, int y, int z, int value) { map[x][y][z] = value == 0 ? "_" : "X"; }
bool Maze::canGo(int x, int y, int z) {
    if (x < 0 or y < 0 or z < 0 or x >= maxX or y >= maxY or z >= maxZ) return false;
    return map[x][y][z] == "_";
}
bool Maze::find_maze_path() { return findPath(0, 0, 0); }
bool Maze::findPath(int x, int y, int z) {
    //cout << x << y << z << endl;
    if (x == maxX - 1 and y == maxY - 1 and z == maxZ - 1) { map[x][y][z] = "E"; return true; }
    if (canGo(x, y - 1, z)) { map[x][y][z] = "L"; if (findPath(x, y - 1, z)) return true; }
    if (canGo(x, y + 1, z)) { map[x][y][z] = "R"; if (findPath(x, y + 1, z)) return true; }
    if (canGo(x - 1, y, z)) { map[x][y][z] = "U"; if (findPath(x - 1, y, z)) return true; }
    if (canGo(x + 1, y, z)) { map[x][y][z] = "D"; if (findPath(x + 1, y, z)) return true; }
    if (canGo(x, y, z - 1)) { map[x][y][z] = "O"; if (findPath(x, y, z - 1)) return true; }
    if (canGo(x, y, z + 1)) { map[x][y][z] = "I"; if (findPath(x, y, z + 1)) return true; }
    map[x][y][z] = "*";
    return false;
}
string Maze::toString() const {
    string list;
    for (int z = 0; z < maxZ; z++) {
        list += "Layer " + to_string(z + 1) + "\n";
        for (int x = 0; x < maxX; x++) {
            for (int y = 0; y < maxY; y++) list += map[x][y][z] + " ";
            list += "\n";
        }
    }
    return list;
}
