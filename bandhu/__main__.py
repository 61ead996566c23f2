from bandhu.cli import main

main()
