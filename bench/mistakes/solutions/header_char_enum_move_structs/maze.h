#ifndef _MAZE_H
#define _MAZE_H

#include <sstream>
#include "MazeInterface.h"

// each value is also the character that gets printed
enum cell_t {
	OPEN = '_', BLOCKED = 'X', VISITED = '*', EXIT = 'E',
	LEFT = 'L', RIGHT = 'R', UP = 'U', DOWN = 'D', OUT = 'O', IN = 'I'
};

struct move_t {
	int dh, dw, dl;
	cell_t label;
};

static const move_t moves[] = {
	{  0, -1,  0, LEFT  },
	{  0,  1,  0, RIGHT },
	{ -1,  0,  0, UP    },
	{  1,  0,  0, DOWN  },
	{  0,  0, -1, OUT   },
	{  0,  0,  1, IN    },
};

class Maze : public MazeInterface {
public:
	Maze( int h, int w, int l );
	~Maze();
	void setValue( int height, int width, int layer, int value );
	bool find_maze_path() { return path_from( 0, 0, 0 ); }
	std::string toString() const;

private:
	bool in_range( int n, int limit ) const { return 0 <= n && n < limit; }
	bool path_from( int h, int w, int l );

	int n_high;
	int n_wide;
	int n_deep;
	cell_t ***space;
};

inline Maze::Maze( int h, int w, int l )
	: n_high( h ), n_wide( w ), n_deep( l )
{
	space = new cell_t **[n_high];
	int i = 0;
	while ( i < n_high ) {
		space[i] = new cell_t *[n_wide];
		int j = 0;
		while ( j < n_wide ) {
			space[i][j] = new cell_t[n_deep];
			j++;
		}
		i++;
	}
}

inline Maze::~Maze()
{
	for ( int i = n_high - 1; i >= 0; i-- ) {
		for ( int j = n_wide - 1; j >= 0; j-- )
			delete[] space[i][j];
		delete[] space[i];
	}
	delete[] space;
}

inline void Maze::setValue( int height, int width, int layer, int value )
{
	space[height][width][layer] = value == 0 ? OPEN : BLOCKED;
}

inline bool Maze::path_from( int h, int w, int l )
{
	if ( !in_range( h, n_high ) || !in_range( w, n_wide ) || !in_range( l, n_deep ) )
		return false;
	if ( space[h][w][l] != OPEN )
		return false;

	bool at_end = ( h == n_high - 1 ) && ( w == n_wide - 1 ) && ( l == n_deep - 1 );
	if ( at_end ) {
		space[h][w][l] = EXIT;
		return true;
	}

	for ( const move_t &m : moves ) {
		space[h][w][l] = m.label;
		if ( path_from( h + m.dh, w + m.dw, l + m.dl ) )
			return true;
	}
	space[h][w][l] = VISITED;
	return false;
}

inline std::string Maze::toString() const
{
	std::ostringstream oss;
	for ( int l = 0; l < n_deep; l++ ) {
		oss << "Layer " << l + 1 << std::endl;
		for ( int h = 0; h < n_high; h++ ) {
			for ( int w = 0; w < n_wide; w++ )
				oss << ' ' << (char) space[h][w][l];
			oss << std::endl;
		}
	}
	return oss.str();
}

#endif
