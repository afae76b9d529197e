// Lab 7. x goes across, y goes down, z goes through the layers.
#include <iostream>
#include <fstream>
#include <sstream>
#include <string>
#include "MazeInterface.h"
using namespace std;

// 0 open, 1 wall, 2 been here, 3 exit, 4 to 9 the moves
class Maze3D : MazeInterface {
public:
    int ***arr;
    int X, Y, Z;

    Maze3D(int h, int w, int l) {
        X = w; Y = h; Z = l;
        arr = new int**[X];
        for (int x = 0; x < X; x++) {
            arr[x] = new int*[Y];
            for (int y = 0; y < Y; y++) arr[x][y] = new int[Z]();
        }
    }
    ~Maze3D() {
        for (int x = 0; x < X; x++) {
            for (int y = 0; y < Y; y++) delete [] arr[x][y];
            delete [] arr[x];
        }
        delete [] arr;
    }
    void setValue(int h, int w, int l, int v) { arr[w][h][l] = v; }

    bool canGo(int x, int y, int z) {
        return x >= 0 && x < X && y >= 0 && y < Y && z >= 0 && z < Z && arr[x][y][z] == 0;
    }
    bool go(int x, int y, int z) {
        if (x == X-1 && y == Y-1 && z == Z-1) { arr[x][y][z] = 3; return true; }
        arr[x][y][z] = 2;
        if (canGo(x-1, y, z) && go(x-1, y, z)) { arr[x][y][z] = 4; return true; }
        if (canGo(x+1, y, z) && go(x+1, y, z)) { arr[x][y][z] = 5; return true; }
        if (canGo(x, y-1, z) && go(x, y-1, z)) { arr[x][y][z] = 6; return true; }
        if (canGo(x, y+1, z) && go(x, y+1, z)) { arr[x][y][z] = 7; return true; }
        if (canGo(x, y, z-1) && go(x, y, z-1)) { arr[x][y][z] = 8; return true; }
        if (canGo(x, y, z+1) && go(x, y, z+1)) { arr[x][y][z] = 9; return true; }
        return false;
    }
    bool find_maze_path() { return go(0, 0, 0); }

    string toString() const {
        stringstream s;
        for (int z = 0; z < Z; z++) {
            s << "Layer " << z+1 << endl;
            for (int y = 0; y < Y; y++) {
                for (int x = 0; x < X; x++) {
                    int v = arr[x][y][z];
                    if (v == 0) s << "_";
                    else if (v == 1) s << "X";
                    else if (v == 2) s << "*";
                    else if (v == 3) s << "E";
                    else if (v == 4) s << "L";
                    else if (v == 5) s << "R";
                    else if (v == 6) s << "U";
                    else if (v == 7) s << "D";
                    else if (v == 8) s << "O";
                    else if (v == 9) s << "I";
                    s << " ";
                }
                s << endl;
            }
        }
        return s.str();
    }
};

int main(int argc, char *argv[]) {
    ifstream fin(argv[1]);
    ofstream fout(argv[2]);
    int h, w, l;
    fin >> h >> w >> l;
    cout << "maze is " << h << " by " << w << " by " << l << endl;
    Maze3D *m = new Maze3D(h, w, l);
    int num, count = 0;
    while (fin >> num) {
        m->setValue(count / w % h, count % w, count / (w * h), num);
        count++;
    }
    fout << "Solve Maze:" << endl << m->toString() << endl;
    if (m->find_maze_path() == true) fout << "Solution:" << endl << m->toString() << endl;
    else fout << "No Solution Exists!" << endl;
    delete m;
    return 0;
}
