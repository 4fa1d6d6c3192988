from gesl.cli import main

main()
