from ecdlp.cli import main

main()
