from dotori.cli import main

main()
