check50:
  checks: checks.py
  files:
    - !exclude "*"
    - !include "*.cpp"
    - !include "*.h"
    - !include "*.hpp"
