#!/usr/bin/env python
from bandhu.cli import main

if __name__ == "__main__":
    main()
