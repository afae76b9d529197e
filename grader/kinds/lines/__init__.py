"""Any lab whose answers the instructor writes, by hand or with a reference program."""
