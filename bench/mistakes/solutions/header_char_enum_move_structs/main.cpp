#include <cstdio>
#include <fstream>
#include "maze.h"

Maze *read_maze( std::ifstream &src )
{
	int h = 0, w = 0, l = 0;
	src >> h >> w >> l;
	printf( "maze is %d x %d x %d\n", h, w, l );

	Maze *made = new Maze( h, w, l );
	for ( int z = 0; z < l; z++ )
		for ( int y = 0; y < h; y++ )
			for ( int x = 0; x < w; x++ ) {
				int bit;
				src >> bit;
				made->setValue( y, x, z, bit );
			}
	return made;
}

int main( int argc, char **argv )
{
	if ( argc != 3 ) {
		printf( "%s IN OUT\n", argv[0] );
		return 1;
	}
	std::ifstream src( argv[1] );
	std::ofstream dst( argv[2] );

	Maze *maze = read_maze( src );

	dst << "Solve Maze:\n";
	dst << maze->toString() << "\n";
	if ( maze->find_maze_path() ) {
		dst << "Solution:\n";
		dst << maze->toString();
	} else {
		dst << "No Solution Exists!\n";
	}

	delete maze;
	return 0;
}
