#include "Maze.h"
#include <sstream>
#include "Stack.h"

struct Frame {
    int row, col, layer;
    int tried;  // how many of the moves were tried from here
};

static const Cell ORDER[6] = {Cell::Left, Cell::Right, Cell::Up, Cell::Down, Cell::Out, Cell::In};

Maze::Maze(int height, int width, int layers) : m_height(height), m_width(width), m_layers(layers) {
    m_cells = new Cell**[layers];
    for (int l = 0; l < layers; ++l) {
        m_cells[l] = new Cell*[height];
        for (int r = 0; r < height; ++r) m_cells[l][r] = new Cell[width]();
    }
}

Maze::~Maze() {
    for (int l = 0; l < m_layers; ++l) {
        for (int r = 0; r < m_height; ++r) delete[] m_cells[l][r];
        delete[] m_cells[l];
    }
    delete[] m_cells;
}

void Maze::setValue(int height, int width, int layer, int value) {
    m_cells[layer][height][width] = static_cast<Cell>(value);
}

bool Maze::isOpen(int row, int col, int layer) const {
    if (row < 0 || col < 0 || layer < 0) return false;
    if (row >= m_height || col >= m_width || layer >= m_layers) return false;
    return m_cells[layer][row][col] == Cell::Open;
}

bool Maze::find_maze_path() {
    Stack<Frame> path;
    path.push({0, 0, 0, 0});
    while (!path.empty()) {
        Frame& at = path.top();
        Cell& cell = m_cells[at.layer][at.row][at.col];
        if (at.row == m_height - 1 && at.col == m_width - 1 && at.layer == m_layers - 1) {
            cell = Cell::Exit;
            return true;
        }
        if (at.tried == 6) {
            cell = Cell::Visited;
            path.pop();
            continue;
        }
        Cell move = ORDER[at.tried++];
        cell = move;
        Frame next = {at.row, at.col, at.layer, 0};
        if (move == Cell::Left) next.col--;
        if (move == Cell::Right) next.col++;
        if (move == Cell::Up) next.row--;
        if (move == Cell::Down) next.row++;
        if (move == Cell::Out) next.layer--;
        if (move == Cell::In) next.layer++;
        if (isOpen(next.row, next.col, next.layer)) path.push(next);
    }
    return false;
}

std::string Maze::toString() const {
    const std::string symbols = "_X*ELRUDOI";
    std::ostringstream out;
    for (int l = 0; l < m_layers; ++l) {
        out << "Layer " << (l + 1) << '\n';
        for (int r = 0; r < m_height; ++r) {
            for (int c = 0; c < m_width; ++c) out << symbols.at(static_cast<int>(m_cells[l][r][c])) << ' ';
            out << '\n';
        }
    }
    return out.str();
}
