"""Code with the structure of the handout's examples, which every student may use. Names do not matter."""

_OPENING = """
int main(int argc, char* argv[]) {
    if (argc < 3) { cerr << "usage"; return 1; }
    cout << "from" << argv[1] << endl;
    ifstream source(argv[1]);
    if (!source) { cerr << "no" << argv[1] << "to read"; return 1; }
    cout << "to" << argv[2] << endl;
    ofstream target(argv[2]);
    if (!target) { source.close(); cerr << "no" << argv[2] << "to write"; %s }
}
"""
_ARRAYS = """
enum Mark { OPEN, BLOCKED, VISITED, EXIT, LEFT, RIGHT, UP, DOWN, OUT, IN };
void make_and_free() {
    int rows = 10, columns = 10;
    int** table = new int*[rows];
    for (int r = 0; r < rows; r++) table[r] = new int[columns];
    for (int r = 0; r < rows; r++) delete[] table[r];
    delete[] table;
}
"""
# The example lacks its last `return`, which many students add.
HANDOUT = {"opening.cpp": _OPENING % "", "mended.cpp": _OPENING % "return 1;", "arrays.cpp": _ARRAYS}
