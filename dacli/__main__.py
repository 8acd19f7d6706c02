from dacli.cli.app import main

main()
