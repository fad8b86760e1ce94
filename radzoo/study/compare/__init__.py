"""`radzoo compare`: one config, trained with several task heads over several seeds."""
