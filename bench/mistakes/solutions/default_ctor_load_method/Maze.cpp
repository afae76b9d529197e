#include "Maze.h"

using std::string;

void Maze::resize(int height, int width, int layers) {
  clear();
  _height = height;
  _width = width;
  _layers = layers;
  sheets = new Sheet[_layers];
  for (int s = 0; s < _layers; s++) {
    sheets[s] = new Row[_height];
    for (int r = 0; r < _height; r++) {
      sheets[s][r] = new int[_width];
    }
  }
}

void Maze::clear() {
  if (sheets == nullptr) {
    return;
  }
  for (int s = 0; s < _layers; s++) {
    for (int r = 0; r < _height; r++) {
      delete[] sheets[s][r];
    }
    delete[] sheets[s];
  }
  delete[] sheets;
  sheets = nullptr;
}

bool Maze::load(const string& fileName) {
  std::ifstream file(fileName);
  int height, width, layers;
  if (!(file >> height >> width >> layers)) {
    return false;
  }
  resize(height, width, layers);

  for (int l = 0; l < layers; l++) {
    for (int h = 0; h < height; h++) {
      string line;
      while (line.length() == 0 && file.good()) {  // jump over blank lines
        getline(file, line);
      }
      for (int w = 0; w < width; w++) {
        char digit = line.at(w * 2);  // every other character is a space
        setValue(h, w, l, digit == '1' ? kBlocked : kOpen);
      }
    }
  }
  return true;
}

// anything past the edges counts as a wall
int Maze::getValue(int height, int width, int layer) const {
  if (height < 0 or height >= _height or
      width < 0 or width >= _width or
      layer < 0 or layer >= _layers) {
    return kBlocked;
  }
  return sheets[layer][height][width];
}

void Maze::setValue(int height, int width, int layer, int value) {
  sheets[layer][height][width] = value;
}

bool Maze::find_maze_path() {
  return find_maze_path(0, 0, 0);
}

bool Maze::find_maze_path(int h, int w, int l) {
  int tile = getValue(h, w, l);
  if (tile == kBlocked or tile == kOnPath or tile == kDeadEnd) {
    return false;
  } else if (h == _height - 1 and w == _width - 1 and l == _layers - 1) {
    setValue(h, w, l, kExit);
    return true;
  }

  setValue(h, w, l, kOnPath);
  int way = kDeadEnd;
  if (find_maze_path(h, w - 1, l)) {
    way = kLeft;
  } else if (find_maze_path(h, w + 1, l)) {
    way = kRight;
  } else if (find_maze_path(h - 1, w, l)) {
    way = kUp;
  } else if (find_maze_path(h + 1, w, l)) {
    way = kDown;
  } else if (find_maze_path(h, w, l - 1)) {
    way = kOut;
  } else if (find_maze_path(h, w, l + 1)) {
    way = kIn;
  }
  setValue(h, w, l, way);
  return way != kDeadEnd;
}

string Maze::toString() const {
  string str;
  for (int l = 0; l < _layers; l++) {
    str.append("Layer ");
    str.append(std::to_string(l + 1));
    str.append("\n");
    for (int h = 0; h < _height; h++) {
      for (int w = 0; w < _width; w++) {
        switch (getValue(h, w, l)) {
          case kBlocked: str.append(" X"); break;
          case kDeadEnd: str.append(" *"); break;
          case kExit:    str.append(" E"); break;
          case kLeft:    str.append(" L"); break;
          case kRight:   str.append(" R"); break;
          case kUp:      str.append(" U"); break;
          case kDown:    str.append(" D"); break;
          case kOut:     str.append(" O"); break;
          case kIn:      str.append(" I"); break;
          default:       str.append(" _");
        }
      }
      str.append("\n");
    }
  }
  return str;
}
