"""Any lab whose answers come from the instructor's reference program."""
