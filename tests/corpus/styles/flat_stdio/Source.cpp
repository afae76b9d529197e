#include <stdio.h>
#include "maze.h"

int main(int argc, char **argv)
{
    if (argc < 3)
        return 1;
    FILE *in = fopen(argv[1], "r");
    FILE *out = fopen(argv[2], "w");
    int h, w, l, v = 0;
    fscanf(in, "%d %d %d", &h, &w, &l);
    maze m(h, w, l);
    for (int d = 0; d < l; d++)
        for (int r = 0; r < h; r++)
            for (int c = 0; c < w; c++) {
                fscanf(in, "%d", &v);
                m.setValue(r, c, d, v);
            }
    fclose(in);

    fprintf(out, "Solve Maze:\n%s\n", m.toString().c_str());
    if (m.find_maze_path())
        fprintf(out, "Solution:\n%s", m.toString().c_str());
    else
        fprintf(out, "No Solution Exists!\n");
    fclose(out);
    return 0;
}
