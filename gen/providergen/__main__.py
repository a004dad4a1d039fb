from providergen.cli import main

main(prog_name="providergen")
