#include <stdio.h>
#include <stdlib.h>
#include <string>
#include "MazeInterface.h"
#define OPEN 0
#define WALL 1
int HEIGHT, WIDTH, LAYERS;
static bool found = false;
class maze3d : public MazeInterface {
public:
int ***m;
maze3d() {
m = (int***)malloc(HEIGHT * sizeof(int**));
for (int i=0;i<HEIGHT;i++) { m[i] = (int**)malloc(WIDTH * sizeof(int*));
for (int j=0;j<WIDTH;j++) m[i][j] = (int*)calloc(LAYERS, sizeof(int)); }
}
~maze3d() { for (int i=0;i<HEIGHT;i++) { for (int j=0;j<WIDTH;j++) free(m[i][j]); free(m[i]); } free(m); }
void setValue(int a,int b,int c,int v) { m[a][b][c]=v; }
void walk(int a,int b,int c) {
if (a<0||b<0||c<0||a==HEIGHT||b==WIDTH||c==LAYERS) return;
if (m[a][b][c]!=OPEN) return;
if (a==HEIGHT-1&&b==WIDTH-1&&c==LAYERS-1) { m[a][b][c]='E'; found=true; return; }
if (!found) { m[a][b][c]='L'; walk(a,b-1,c); }
if (!found) { m[a][b][c]='R'; walk(a,b+1,c); }
if (!found) { m[a][b][c]='U'; walk(a-1,b,c); }
if (!found) { m[a][b][c]='D'; walk(a+1,b,c); }
if (!found) { m[a][b][c]='O'; walk(a,b,c-1); }
if (!found) { m[a][b][c]='I'; walk(a,b,c+1); }
if (!found) m[a][b][c]='*';
}
bool find_maze_path() { walk(0,0,0); return found; }
std::string toString() const {
std::string s;
for (int c=0;c<LAYERS;c++) { s += "Layer "; s += std::to_string(c+1); s += "\n";
for (int a=0;a<HEIGHT;a++) {
for (int b=0;b<WIDTH;b++) { s += ' ';
if (m[a][b][c]==OPEN) s += '_'; else if (m[a][b][c]==WALL) s += 'X'; else s += (char)m[a][b][c]; }
s += "\n"; } }
return s; }
};
int main(int argc,char**argv) {
FILE*in=fopen(argv[1],"r"); FILE*out=fopen(argv[2],"w");
fscanf(in,"%d %d %d",&HEIGHT,&WIDTH,&LAYERS);
maze3d mz;
for (int c=0;c<LAYERS;c++) for (int a=0;a<HEIGHT;a++) for (int b=0;b<WIDTH;b++) { int v=0; fscanf(in,"%d",&v); mz.setValue(a,b,c,v); }
fprintf(out,"Solve Maze:\n%s\n",mz.toString().c_str());
if (mz.find_maze_path()) fprintf(out,"Solution:\n%s",mz.toString().c_str());
else fprintf(out,"No Solution Exists!");
fclose(in); fclose(out);
}
