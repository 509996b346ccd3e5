"""The sheet generator and the training of the models. Not part of the wheel."""
