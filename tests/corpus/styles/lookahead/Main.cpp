#include <fstream>
#include "Maze.h"
int main(int argc, char* argv[]) {
    ifstream input(argv[1]);
    ofstream output(argv[2]);
    int x, y, z;
    input >> x >> y >> z;
    Maze myMaze = Maze(x, y, z);
    for (int k = 0; k < z; k++) for (int i = 0; i < x; i++) for (int j = 0; j < y; j++) { int n; input >> n; myMaze.setValue(i, j, k, n); }
    output << "Solve Maze:" << endl;
    output << myMaze.toString() << endl;
    if (myMaze.find_maze_path()) {
        output << "Solution:" << endl;
        output << myMaze.toString();
    }
    else output << "No Solution Exists!";
    input.close(); output.close();
    //system("pause");
    return 0;
}
