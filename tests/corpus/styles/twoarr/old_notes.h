// first try, not used any more
#include <vector>
#include <stack>
struct Old { std::vector<int> cells; std::stack<int> trail; };
