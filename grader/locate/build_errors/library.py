"""The standard library's names that students use, and the header of each."""

_IN_STD = {
    "iostream": "cout cerr cin endl ostream istream ios flush",
    "fstream": "ifstream ofstream fstream",
    "sstream": "stringstream ostringstream istringstream",
    "string": "string getline to_string stoi stod",
    "iomanip": "setw setfill setprecision",
    "algorithm": "sort reverse fill fill_n count remove remove_if find copy min max",
    "utility": "swap move pair make_pair",
    "tuple": "tuple make_tuple tie",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "functional": "function",
    "limits": "numeric_limits",
    "stdexcept": "runtime_error out_of_range invalid_argument logic_error exception",
    **{name: name for name in ("vector", "array", "stack", "queue", "deque", "map", "set", "list")},
}
# Macros, and the C library's names, which need no `std::`.
_GLOBAL = {
    "cstdlib": "exit atoi malloc calloc free system rand srand EXIT_FAILURE EXIT_SUCCESS",
    "cstring": "strlen strcmp strcpy strncpy strcat strtok memset memcpy",
    "cstdio": "printf fprintf fscanf scanf sprintf snprintf fopen fclose FILE",
    "cctype": "isdigit isspace isalpha toupper tolower",
    "cstdint": "uint8_t int8_t uint16_t uint32_t int32_t int64_t uint64_t SIZE_MAX",
    "cstddef": "size_t NULL",
    "climits": "INT_MAX INT_MIN UINT_MAX LONG_MAX LLONG_MAX CHAR_MAX CHAR_BIT",
    "cfloat": "DBL_MAX FLT_MAX",
    "cassert": "assert",
    "cmath": "sqrt pow floor ceil fabs",
    "ctime": "time clock",
}
HEADER_OF = {name: header for header, names in (_IN_STD | _GLOBAL).items() for name in names.split()}
IN_STD = {name for names in _IN_STD.values() for name in names.split()}
