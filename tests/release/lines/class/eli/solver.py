import sys
from pathlib import Path

numbers = [abs(int(word)) for word in Path(sys.argv[1]).read_text().split()]
Path(sys.argv[2]).write_text(f"Count {len(numbers)}\nSum {sum(numbers)}\n")
