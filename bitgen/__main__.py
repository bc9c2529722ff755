from bitgen.cli import main

main()
