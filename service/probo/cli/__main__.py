from probo.cli import main

main()
